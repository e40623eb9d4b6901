// Large pageable copies of rectangles and boxes, which our runtime stages itself.
#include "fast_paths.h"
#include "fixtures.h"

#include <cstring>
#include <sys/mman.h>

namespace {

const auto UP = cudaMemcpyHostToDevice;
const auto DOWN = cudaMemcpyDeviceToHost;

struct Layout {
    size_t pitch, rows;
    cudaPos at;

    size_t offset(size_t y, size_t z) const {
        return ((at.z + z) * rows + at.y + y) * pitch + at.x;
    }
    // No more than the box needs.
    size_t size_for(cudaExtent box) const {
        return offset(box.height - 1, box.depth - 1) + box.width;
    }
};

cudaMemcpy3DParms describe(void *to, Layout to_layout, const void *from, Layout from_layout,
                           cudaExtent box, cudaMemcpyKind kind) {
    cudaMemcpy3DParms copy = {};
    copy.dstPtr = {to, to_layout.pitch, to_layout.pitch, to_layout.rows};
    copy.dstPos = to_layout.at;
    copy.srcPtr = {const_cast<void *>(from), from_layout.pitch, from_layout.pitch,
                   from_layout.rows};
    copy.srcPos = from_layout.at;
    copy.extent = box;
    copy.kind = kind;
    return copy;
}

Bytes after_copy(Bytes to, Layout to_layout, const Bytes &from, Layout from_layout,
                 cudaExtent box) {
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < box.height; y++)
            memcpy(&to[to_layout.offset(y, z)], &from[from_layout.offset(y, z)], box.width);
    return to;
}

// Every byte is compared, those of the gaps too.
void see_both_ways(cudaExtent box, Layout host, Layout on_device) {
    heading("box" + listed(box.width, box.height, box.depth));
    const Bytes source = pattern(host.size_for(box), 1);
    const Bytes before = pattern(on_device.size_for(box), 2);
    char *device = device_memory(before.size());
    const cudaMemcpy3DParms up = describe(device, on_device, source.data(), host, box, UP);
    // A short box does not wait for its graph.
    if (stages_by_default())
        rehearse([&] { return cudaMemcpy3D(&up); });
    write_to(device, before);
    SEE_ROUTE("ring.copies", cudaMemcpy3D(&up));
    VALUE(read_back(device, before.size()) == after_copy(before, on_device, source, host, box));

    Bytes returned = pattern(source.size(), 3);
    const Bytes expected = after_copy(returned, host, source, host, box);
    const cudaMemcpy3DParms down =
        describe(returned.data(), host, device, on_device, box, cudaMemcpyDefault);
    if (stages_by_default()) {
        const Bytes untouched = returned;
        rehearse([&] { return cudaMemcpy3D(&down); });
        std::copy(untouched.begin(), untouched.end(), returned.begin());
    }
    SEE_ROUTE("ring.copies", cudaMemcpy3DAsync(&down, nullptr));
    VALUE(returned == expected);
}

} // namespace

CASE(large_boxes, PER_THREAD | STAGED) {
    pay_for_staging();
    see_both_ways({3 * MiB + 5, 2, 2}, {3 * MiB + 77, 3, {9, 1, 0}}, {4 * MiB, 2, {}});
    see_both_ways({300 * KiB + 1, 15, 1}, {301 * KiB, 15, {}}, {300 * KiB + 1, 20, {0, 2, 1}});
    see_both_ways({1001, 2500, 3}, {1003, 2501, {1, 1, 1}}, {1024, 2600, {23, 100, 0}});
    see_both_ways({37, 300, 400}, {37, 300, {}}, {64, 301, {3, 0, 2}});
    see_both_ways({40000, 1, 120}, {40001, 2, {1, 1, 0}}, {40000, 1, {}});
    see_both_ways({3, 1500000, 1}, {4, 1500000, {}}, {5, 1500000, {2, 0, 0}});
}

CASE(large_rectangles, PER_THREAD | STAGED) {
    pay_for_staging();
    constexpr cudaExtent BOX = {4096, 1024, 1};
    constexpr Layout HOST = {4101, BOX.height, {}};
    constexpr Layout DEVICE = {4608, BOX.height, {}};
    const Bytes source = pattern(HOST.size_for(BOX), 1);
    const Bytes before = pattern(DEVICE.size_for(BOX), 2);
    char *device = device_memory(before.size());
    cudaStream_t stream = new_stream();
    write_to(device, before);
    heading("no byte moves when the last is out of range");
    SEE_ROUTE("bypass.device_range", cudaMemcpy2D(device + 1, DEVICE.pitch, source.data(),
                                                  HOST.pitch, BOX.width, BOX.height, UP));
    VALUE(read_back(device, before.size()) == before);

    heading("the smallest that the ring takes waits for earlier work");
    {
        const ExpectRoute route("ring.copies");
        SEE_WAIT(stream, BRIEF,
                 cudaMemcpy2DAsync(device, DEVICE.pitch, source.data(), HOST.pitch, BOX.width,
                                   BOX.height, UP, stream));
    }
    VALUE(read_back(device, before.size()) == after_copy(before, DEVICE, source, HOST, BOX));
    Bytes returned(source.size(), 7);
    const Bytes expected = after_copy(returned, HOST, source, HOST, BOX);
    SEE_ROUTE("ring.copies", cudaMemcpy2D(returned.data(), HOST.pitch, device, DEVICE.pitch,
                                          BOX.width, BOX.height, DOWN));
    VALUE(returned == expected);
    SEE_NO_ROUTE("ring.copies", cudaMemcpy2D(returned.data(), HOST.pitch, device, DEVICE.pitch,
                                             BOX.width - 1, BOX.height, DOWN));
}

CASE(large_box_arguments, NEEDS_GPU | STAGED) {
    pay_for_staging();
    constexpr cudaExtent BOX = {2048, 1024, 2};
    constexpr Layout PLAIN = {2048, 1024, {}};
    char *device = device_memory(16 * MiB);
    char *host = pageable_memory(16 * MiB);
    const auto see_upload = [&](Layout to, Layout from, cudaExtent box) {
        const cudaMemcpy3DParms copy = describe(device, to, host, from, box, UP);
        SEE(cudaMemcpy3D(&copy));
    };
    for (const Layout odd : {Layout{2048, 1024, {1, 0, 0}}, Layout{2048, 1024, {0, 1, 0}},
                             Layout{2048, 1023, {}}, Layout{2047, 1024, {}}}) {
        heading("layout" + listed(odd.pitch, odd.rows, odd.at.x, odd.at.y));
        see_upload(odd, PLAIN, BOX);
        see_upload(PLAIN, odd, BOX);
    }
    heading("past the allocation");
    see_upload({2048, 1024, {0, 0, 7}}, PLAIN, BOX);
    heading("one slice, whose height is too small or not given");
    for (const size_t rows : {0, 5}) {
        see_upload({4096, rows, {}}, {4096, 1024, {}}, {4096, 1024, 1});
        see_upload({4096, 1024, {}}, {4096, rows, {}}, {4096, 1024, 1});
    }
    heading("one row, whose pitch is odd");
    for (const size_t pitch : {size_t{0}, size_t{5}, 4 * MiB, size_t{1} << 40})
        SEE(cudaMemcpy2D(device, pitch, host, pitch, 4 * MiB, 1, UP));

    heading("the host's rows have holes between them");
    memset(host, 1, 16 * MiB);
    MUST(munmap(host + 3 * MiB, MiB));
    SEE_ROUTE("bypass.host_range", cudaMemcpy2D(device, 3 * MiB, host, 4 * MiB, 3 * MiB, 2, UP));
    VALUE(read_back(device, 6 * MiB) == Bytes(6 * MiB, 1));

    heading("an array");
    SEE_NO_ROUTE("ring.copies", cudaMemcpy2DToArray(new_array(BYTE_1, {4096, 1024, 0}), 0, 0,
                                                    host + 4 * MiB, 4096, 4096, 1024, UP));

    heading("a box of the smallest size waits for earlier work");
    cudaStream_t stream = new_stream();
    const cudaMemcpy3DParms copy =
        describe(device, {2560, 1024, {}}, host + 4 * MiB, PLAIN, BOX, UP);
    const ExpectRoute route("ring.copies");
    SEE_WAIT(stream, BRIEF, cudaMemcpy3DAsync(&copy, stream));
}
