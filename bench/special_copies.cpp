// Large copies whose host memory is not contiguous and resident: new pages, files, pitched rows.
#include "buffers.h"
#include "objects.h"

#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {

Timing into_untouched_pages(const Contender &runtime, size_t size) {
    const Buffers &b = buffers(size);
    const auto copy = FUNCTION(runtime, cudaMemcpy);
    expect_staging(size, 1);
    char *pages = untouched_pages(size);
    Timing timing =
        time_copies(1, [&] { MUST(copy(pages, b.master, size, cudaMemcpyDeviceToHost)); });
    b.check_download(pages, 0, size);
    munmap(pages, size);
    return timing;
}

constexpr size_t FILE_SIZE = 512 * MiB;

// Uses the working directory: /tmp is often a tmpfs, whose pages cannot be evicted for a cold read.
int file_of_source() {
    const int file = open(".", O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    require(file >= 0 && write(file, buffers(FILE_SIZE).source, FILE_SIZE) == FILE_SIZE &&
                fsync(file) == 0,
            "cannot write a file here");
    return file;
}

Timing from_mapped_file(const Contender &runtime, bool cold, size_t part) {
    static const int file = file_of_source();
    const Buffers &b = buffers(FILE_SIZE);
    const auto copy = FUNCTION(runtime, cudaMemcpy);
    expect_staging(part, FILE_SIZE / part);
    staging_is_expected = !cold;
    if (cold)
        MUST(posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED));
    char *mapped = static_cast<char *>(mmap(nullptr, FILE_SIZE, PROT_READ, MAP_PRIVATE, file, 0));
    require(mapped != MAP_FAILED, "mmap");
    unsigned char resident = 0;
    MUST(mincore(mapped + FILE_SIZE / 2, 1, &resident));
    require(!cold || !(resident & 1), "the file stays in memory");
    b.clear_target(FILE_SIZE);
    Timing timing = time_copies(1, [&] {
        for (size_t at = 0; at < FILE_SIZE; at += part)
            MUST(copy(b.target + at, mapped + at, part, cudaMemcpyHostToDevice));
        synchronize();
    });
    b.check_target(0, 0, FILE_SIZE);
    munmap(mapped, FILE_SIZE);
    return timing;
}

// Both sides have gaps after each row and each slice, and the same pitch, so that rows can be
// checked in place.
Timing pitched(const Contender &runtime, cudaMemcpyKind kind, cudaExtent box, bool moves = false) {
    const size_t pitch = (box.width + 511) / 512 * 512;
    const size_t rows = box.height + 1;
    const size_t span = pitch * rows * box.depth;
    const Buffers &b = buffers(span);
    const bool up = kind == cudaMemcpyHostToDevice;
    static size_t turn;
    const size_t shift = moves ? ++turn % 1000 * 512 : up ? 0 : Buffers::next_shift();
    char *device = (up ? b.target : b.master) + shift;
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = {up ? b.source + shift : device, pitch, box.width, rows};
    copy.dstPtr = {up ? device : b.destination, pitch, box.width, rows};
    copy.extent = box;
    copy.kind = kind;
    const auto copy_2d = FUNCTION(runtime, cudaMemcpy2D);
    const auto copy_3d = FUNCTION(runtime, cudaMemcpy3D);
    expect_staging(box.width * box.height * box.depth, 1);
    b.clear_target(shift + span);
    Timing timing = time_copies(1, [&] {
        MUST(box.depth > 1 ? copy_3d(&copy)
                           : copy_2d(copy.dstPtr.ptr, pitch, copy.srcPtr.ptr, pitch, box.width,
                                     box.height, kind));
        synchronize();
    });
    if (up)
        MUST(FUNCTION(driver(), cuMemcpyDtoH)(b.destination, reinterpret_cast<CUdeviceptr>(device),
                                              span));
    for (size_t at = 0, row = 0; at < span; at += pitch, row++)
        if (row % rows < box.height)
            b.check_download(b.destination + at, shift + at, box.width);
    return timing;
}

} // namespace

Workloads special_copy_workloads() {
    Workloads all;
    for (const size_t size : {4 * MiB, 64 * MiB, 256 * MiB})
        all.push_back(
            {"device to untouched pages, " + amount(size), size, size > 64 * MiB ? 3 : 7,
             [=](const Contender &runtime) { return into_untouched_pages(runtime, size); }});
    // Staging steps back while a disk is the limit. The setting changes nothing, but gives those
    // rows a runtime of their own.
    for (const bool cold : {false, true})
        for (const size_t part : {8 * MiB, FILE_SIZE})
            all.push_back(
                {std::string(cold ? "cold" : "cached") + " mapped file to device, " + amount(part) +
                     " at a time",
                 FILE_SIZE, 5,
                 [=](const Contender &runtime) { return from_mapped_file(runtime, cold, part); },
                 nullptr, cold ? "CUDART_LITE_LEAN=no" : ""});
    for (const cudaMemcpyKind kind : DIRECTIONS) {
        for (const cudaExtent box : {cudaExtent{16000, 4096, 1},
                                     {16000, 263, 1},
                                     {3840, 720, 1},
                                     {400, 65536, 1},
                                     {1000, 250, 256},
                                     {100, 20, 4096}}) {
            const std::string shape = std::to_string(box.width) + " x " +
                                      std::to_string(box.height) +
                                      (box.depth > 1 ? " x " + std::to_string(box.depth) : "");
            all.push_back({"pitched " + direction_of(kind) + ", " + shape,
                           box.width * box.height * box.depth,
                           box.width * box.height * box.depth < 8 * MiB ? 41 : 5,
                           [=](const Contender &runtime) { return pitched(runtime, kind, box); }});
        }
        for (const cudaExtent box : {cudaExtent{7680, 1080, 1}, {300, 30000, 1}})
            all.push_back({"pitched " + direction_of(kind) + " at a new address, " +
                               std::to_string(box.width) + " x " + std::to_string(box.height),
                           box.width * box.height, 21, [=](const Contender &runtime) {
                               return pitched(runtime, kind, box, true);
                           }});
    }
    return all;
}
