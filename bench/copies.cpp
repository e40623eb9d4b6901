// Pageable copies, with the same copy from pinned memory as the limit.
#include "workload.h"

#include <cstring>
#include <sys/mman.h>

namespace {

constexpr size_t MiB = 1 << 20;
constexpr size_t LARGEST = 256 * MiB;
constexpr int ROUNDS = 15;

char *map_pages(size_t size) {
    void *pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(pages != MAP_FAILED, "mmap");
    return static_cast<char *>(pages);
}

char *pinned_pages(size_t size) {
    void *pages = nullptr;
    MUST(FUNCTION(driver(), cuMemHostAlloc)(&pages, size, 0));
    return static_cast<char *>(pages);
}

struct Buffers {
    char *source = map_pages(LARGEST);
    char *destination = map_pages(LARGEST);
    char *pinned_source = pinned_pages(LARGEST);
    char *pinned_destination = pinned_pages(LARGEST);
    CUdeviceptr device = 0;

    Buffers() {
        MUST(FUNCTION(driver(), cuMemAlloc)(&device, LARGEST));
        for (size_t at = 0; at < LARGEST; at += sizeof at) {
            const size_t word = (at + 1) * 0x9e3779b97f4a7c15ULL;
            memcpy(source + at, &word, sizeof word);
        }
        memcpy(pinned_source, source, LARGEST);
    }
};

const Buffers &buffers() {
    static const Buffers shared;
    return shared;
}

using Copy = std::function<int(void *to, const void *from, size_t size)>;

// The time includes a synchronise, since an upload may return before its last bytes arrive.
double time_copy(const Copy &copy, void *to, const void *from, size_t size) {
    const auto synchronize = FUNCTION(driver(), cuCtxSynchronize);
    MUST(synchronize());
    return seconds_each(1, [&] {
        MUST(copy(to, from, size));
        MUST(synchronize());
    });
}

double upload(const Copy &copy, const char *from, size_t size) {
    const Buffers &b = buffers();
    MUST(FUNCTION(driver(), cuMemsetD8)(b.device, 0, size));
    const double seconds = time_copy(copy, reinterpret_cast<void *>(b.device), from, size);
    MUST(FUNCTION(driver(), cuMemcpyDtoH)(b.pinned_destination, b.device, size));
    require(memcmp(b.pinned_destination, b.source, size) == 0, "an upload changed the bytes");
    return seconds;
}

double download(const Copy &copy, char *to, size_t size) {
    const Buffers &b = buffers();
    MUST(FUNCTION(driver(), cuMemcpyHtoD)(b.device, b.pinned_source, size));
    const double seconds = time_copy(copy, to, reinterpret_cast<void *>(b.device), size);
    require(memcmp(to, b.source, size) == 0, "a download changed the bytes");
    return seconds;
}

char *cleared(char *pages, size_t size) {
    return static_cast<char *>(memset(pages, 0, size));
}

Copy through(const Contender &runtime, cudaMemcpyKind kind) {
    return [&runtime, kind, copy = FUNCTION(runtime, cudaMemcpy)](void *to, const void *from,
                                                                  size_t size) {
        const unsigned long long before = runtime.ring_copies();
        const int result = copy(to, from, size, kind);
        require(!runtime.is_ours() || runtime.ring_copies() == before + 1,
                "the ring did not carry a copy");
        return result;
    };
}

int through_driver(void *to, const void *from, size_t size) {
    static const auto copy = FUNCTION(driver(), cuMemcpy);
    return copy(reinterpret_cast<CUdeviceptr>(to), reinterpret_cast<CUdeviceptr>(from), size);
}

} // namespace

std::vector<Workload> copy_workloads() {
    std::vector<Workload> all;
    for (const size_t size : {4 * MiB, 64 * MiB, LARGEST}) {
        const std::string amount = std::to_string(size / MiB) + " MiB";
        all.push_back({"pageable to device, " + amount, size, ROUNDS,
                       [=](const Contender &runtime) {
                           return upload(through(runtime, cudaMemcpyHostToDevice), buffers().source,
                                         size);
                       },
                       [=] { return upload(through_driver, buffers().pinned_source, size); }});
        all.push_back({"device to pageable, " + amount, size, ROUNDS,
                       [=](const Contender &runtime) {
                           return download(through(runtime, cudaMemcpyDeviceToHost),
                                           cleared(buffers().destination, size), size);
                       },
                       [=] {
                           return download(through_driver,
                                           cleared(buffers().pinned_destination, size), size);
                       }});
    }
    all.push_back({"device to untouched pages, 256 MiB", LARGEST, ROUNDS / 2,
                   [](const Contender &runtime) {
                       char *pages = map_pages(LARGEST);
                       const double seconds =
                           download(through(runtime, cudaMemcpyDeviceToHost), pages, LARGEST);
                       munmap(pages, LARGEST);
                       return seconds;
                   },
                   nullptr});
    return all;
}
