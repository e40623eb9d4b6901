// Copies that involve arrays, and copies and fills in three dimensions.
#include "graphs.h"

namespace {

constexpr size_t SIZE = 16 * KiB;
const auto UP = cudaMemcpyHostToDevice;
const auto DOWN = cudaMemcpyDeviceToHost;
const auto ACROSS = cudaMemcpyDeviceToDevice;

cudaArray_t patterned_array(size_t width, size_t height, unsigned seed) {
    cudaArray_t array = new_array(BYTE_4, {width, height, 0});
    MUST(cudaMemcpy2DToArray(array, 0, 0, pattern(SIZE, seed).data(), 4 * width, 4 * width,
                             height ? height : 1, UP));
    MUST(cudaDeviceSynchronize());
    return array;
}

long long array_sum(cudaArray_t array) {
    cudaExtent extent = {};
    Bytes bytes(SIZE);
    MUST(cudaDeviceSynchronize());
    MUST(cudaArrayGetInfo(nullptr, &extent, nullptr, array));
    MUST(cudaMemcpy2DFromArray(bytes.data(), 4 * extent.width, array, 0, 0, 4 * extent.width,
                               extent.height ? extent.height : 1, DOWN));
    return checksum(bytes.data(), SIZE);
}

long long sum(const void *memory) {
    return checksum(read_back(memory, SIZE).data(), SIZE);
}

char *patterned(char *memory, unsigned seed) {
    write_to(memory, pattern(SIZE, seed));
    return memory;
}

} // namespace

CASE(array_runs_of_an_unknown_kind, NEEDS_GPU) {
    cudaArray_t array = patterned_array(16, 8, 1);
    cudaArray_t other = patterned_array(10, 12, 2);
    char *pinned = patterned(pinned_memory(SIZE), 4);
    heading(listed(array_sum(array), array_sum(other), sum(pinned)));
    for (const int number : {5, 99, -1}) {
        const auto kind = static_cast<cudaMemcpyKind>(number);
        heading(listed(cudaMemcpyToArray(array, 0, 0, pinned, 8, kind),
                       cudaMemcpyFromArray(pinned + 64, array, 0, 1, 8, kind),
                       cudaMemcpyToArrayAsync(array, 0, 2, pinned, 8, kind, nullptr),
                       cudaMemcpyFromArrayAsync(pinned + 128, array, 0, 3, 8, kind, nullptr),
                       cudaMemcpyToArray(nullptr, 0, 0, pinned, 8, kind),
                       cudaMemcpyArrayToArray(other, 0, 0, array, 0, 0, 8, kind)));
        heading(listed(array_sum(array), array_sum(other), sum(pinned)));
    }
}

CASE(array_copies, PER_THREAD) {
    cudaArray_t array = patterned_array(16, 8, 1);
    cudaArray_t other = patterned_array(10, 12, 2);
    cudaArray_t line = patterned_array(32, 0, 3);
    char *pinned = patterned(pinned_memory(SIZE), 4);
    char *device = patterned(device_memory(SIZE), 5);
    for (const int number : {0, 1, 2, 3, 4}) {
        const auto kind = static_cast<cudaMemcpyKind>(number);
        heading("kind" + listed(kind) + ":" +
                listed(cudaMemcpy2DToArray(array, 0, 0, pinned, 64, 8, 2, kind),
                       cudaMemcpy2DFromArray(pinned, 64, array, 0, 0, 8, 2, kind),
                       cudaMemcpy2DArrayToArray(other, 0, 0, array, 0, 0, 8, 2, kind),
                       cudaMemcpyToArray(array, 0, 0, pinned, 8, kind),
                       cudaMemcpyFromArray(pinned, array, 0, 0, 8, kind),
                       cudaMemcpyArrayToArray(other, 0, 0, array, 0, 0, 8, kind),
                       cudaMemcpy2DToArray(array, 0, 0, pinned, 64, 0, 2, kind),
                       cudaMemcpyToArray(array, 0, 0, pinned, 0, kind),
                       cudaMemcpyArrayToArray(other, 0, 0, array, 0, 0, 0, kind)));
    }
    cudaGetLastError();
    SEE(cudaMemcpy2DToArray(array, 0, 0, pinned, 64, 8, 2, static_cast<cudaMemcpyKind>(99)));
    SEE(cudaMemcpy2DToArray(array, 4, 1, pinned + 3, 77, 24, 3, UP));
    SEE(cudaMemcpy2DToArrayAsync(array, 32, 5, device, 100, 16, 2, ACROSS, nullptr));
    SEE(cudaMemcpy2DArrayToArray(other, 8, 2, array, 4, 0, 20, 6, ACROSS));
    SEE(cudaMemcpy2DFromArray(pinned + 1, 90, other, 4, 1, 28, 5, DOWN));
    SEE(cudaMemcpy2DFromArrayAsync(device, 50, array, 0, 2, 40, 5, ACROSS, nullptr));
    heading(listed(array_sum(array), array_sum(other), sum(pinned), sum(device)));
    SEE(cudaMemcpyToArray(array, 12, 1, pinned + 100, 200, UP));
    SEE(cudaMemcpyToArrayAsync(line, 8, 0, device, 100, ACROSS, nullptr));
    SEE(cudaMemcpyArrayToArray(other, 4, 1, array, 20, 0, 300, ACROSS));
    SEE(cudaMemcpyFromArray(pinned, other, 36, 0, 400, DOWN));
    SEE(cudaMemcpyFromArrayAsync(device, array, 0, 2, 128, ACROSS, nullptr));
    heading(listed(array_sum(array), array_sum(other), array_sum(line), sum(pinned), sum(device)));
    SEE_CAPTURED(cudaMemcpyToArrayAsync(array, 12, 1, pinned, 200, UP, stream));
    SEE_CAPTURED(cudaMemcpy2DToArrayAsync(array, 4, 1, pinned, 77, 24, 3, UP, stream));

    SEE(cudaMemcpy2DToArray(array, 0, 0, pinned, 8, 16, 2, UP));
    SEE(cudaMemcpy2DToArray(array, 0, 0, pinned, 8, 16, 1, UP));
    SEE(cudaMemcpy2DToArray(array, 60, 0, pinned, 64, 8, 1, UP));
    SEE(cudaMemcpy2DToArray(array, 1, 0, pinned, 64, 7, 1, UP));
    SEE(cudaMemcpy2DToArray(nullptr, 0, 0, pinned, 64, 8, 1, UP));
    SEE(cudaMemcpy2DFromArray(nullptr, 64, array, 0, 0, 8, 1, DOWN));
    SEE(cudaMemcpy2DFromArray(pinned, 8, array, 0, 0, 16, 2, DOWN));
    SEE(cudaMemcpyToArray(array, 64, 0, pinned, 8, UP));
    VALUE(array_sum(array));
    SEE(cudaMemcpyToArray(array, 0, 7, pinned, 68, UP));
    SEE(cudaMemcpyToArray(nullptr, 0, 0, pinned, 8, UP));
    SEE(cudaMemcpyArrayToArray(other, 0, 11, array, 0, 0, 44, ACROSS));
}

CASE(copies_in_3d, PER_THREAD) {
    cudaArray_t array = new_array(FLOAT_4, {8, 6, 4});
    const cudaPitchedPtr host = {patterned(pinned_memory(SIZE), 1), 160, 7, 9};
    const cudaPitchedPtr device = {patterned(device_memory(SIZE), 2), 256, 7, 8};
    const cudaMemcpy3DParms whole = {nullptr, {}, host, array, {}, {}, {8, 6, 4}, UP};
    const cudaMemcpy3DParms part = {array,     {1, 2, 1}, {},        nullptr,
                                    {3, 1, 2}, device,    {5, 3, 2}, ACROSS};
    const cudaMemcpy3DParms plain = {nullptr,   {5, 1, 1}, device,     nullptr,
                                     {2, 3, 4}, host,      {33, 4, 3}, DOWN};
    const cudaMemcpy3DPeerParms across = {array,     {0, 1, 0}, {}, 0,        nullptr,
                                          {0, 0, 5}, device,    0,  {4, 2, 2}};
    SEE(cudaMemcpy3D(&whole));
    SEE(cudaMemcpy3DAsync(&part, nullptr));
    SEE(cudaMemcpy3D(&plain));
    SEE(cudaMemcpy3DPeer(&across));
    SEE(cudaMemcpy3DPeerAsync(&across, nullptr));
    heading(listed(sum(host.ptr), sum(device.ptr)));
    SEE_CAPTURED(cudaMemcpy3DAsync(&part, stream));
    SEE_CAPTURED(cudaMemcpy3DAsync(&plain, stream));
    SEE_CAPTURED(cudaMemcpy3DPeerAsync(&across, stream));
    SEE_CAPTURED(cudaMemcpyAsync(host.ptr, static_cast<char *>(host.ptr) + 64, 8,
                                 cudaMemcpyHostToHost, stream));
    SEE_CAPTURED(cudaMemcpy2DAsync(device.ptr, 64, host.ptr, 32, 8, 2, cudaMemcpyDefault, stream));

#define SEE_CHANGED(base, ...)                \
    SEE_AS(#base " with " #__VA_ARGS__, [&] { \
        auto p = base;                        \
        __VA_ARGS__;                          \
        return cudaMemcpy3D(&p);              \
    }())
    SEE(cudaMemcpy3D(nullptr));
    SEE_CHANGED(whole, p.kind = DOWN);
    SEE_CHANGED(whole, p.kind = cudaMemcpyHostToHost);
    SEE_CHANGED(whole, p.kind = cudaMemcpyDefault);
    SEE_CHANGED(part, p.kind = UP);
    SEE_CHANGED(whole, p.dstPtr = device);
    SEE_CHANGED(whole, p.srcPtr.ptr = nullptr);
    SEE_CHANGED(whole, p.srcPtr.pitch = 127);
    SEE_CHANGED(whole, p.srcPtr.pitch = 7);
    SEE_CHANGED(whole, p.srcPtr.ysize = 5);
    SEE_CHANGED(whole, p.extent.width = 9);
    SEE_CHANGED(plain, p.kind = static_cast<cudaMemcpyKind>(99));
    SEE_CHANGED(plain, p.kind = static_cast<cudaMemcpyKind>(99), p.extent.depth = 0);
    SEE_CHANGED(plain, p.kind = static_cast<cudaMemcpyKind>(99), p.dstPtr.pitch = 32);
    SEE_CHANGED(plain, p.kind = static_cast<cudaMemcpyKind>(99), p.dstPtr.ptr = nullptr);
    SEE_CHANGED(plain, p.srcPtr.ptr = nullptr, p.extent.width = 0);
    SEE_CHANGED(plain, p.dstPtr.pitch = 32);
    SEE_CHANGED(plain, p.dstPtr.pitch = 34);
    SEE_CHANGED(plain, p.dstPtr.pitch = 32, p.extent = {33, 1, 1});
    SEE_CHANGED(plain, p.dstPtr.pitch = 32, p.extent = {33, 1, 2});
    SEE_CHANGED(plain, p.dstPtr.ysize = 3);
    SEE_CHANGED(plain, p.dstPtr.ysize = 3, p.extent.depth = 1);
    SEE_CHANGED(plain, p.dstPtr.ysize = 0, p.extent.depth = 1, p.dstPos = {});
    SEE_CHANGED(part, p.dstPtr = {}, p.dstPos = {}, p.dstArray = new_array(BYTE_4, {32, 6, 4}));
    SEE_CHANGED(part, p.dstPtr = {}, p.dstPos = {}, p.dstArray = new_array(FLOAT_4, {8, 6, 4}));
    cudaMemcpy3DPeerParms stray = across;
    stray.dstDevice = 1;
    SEE(cudaMemcpy3DPeer(&stray));
    stray.extent.width = 0;
    SEE(cudaMemcpy3DPeer(&stray));
    SEE(cudaMemcpy3DPeer(nullptr));
}

CASE(copies_of_every_format, PORTABLE) {
    const cudaPitchedPtr host = {pinned_memory(SIZE), 512, 0, 16};
    for (const cudaChannelFormatDesc &format : all_formats()) {
        cudaArray_t array = new_array(format, {16, 16, 0});
        cudaMemcpy3DParms copy = {nullptr, {4, 4, 0}, host, array, {4, 8, 0}, {}, {8, 4, 1}, UP};
        cudaGraphNode_t node = nullptr;
        std::string line =
            described(format) + ":" +
            listed(cudaMemcpy3D(&copy), cudaMemcpyToArray(array, 0, 0, host.ptr, 64, UP));
        if (cudaGraphAddMemcpyNode(&node, new_graph(), nullptr, 0, &copy) == cudaSuccess) {
            line +=
                ", " + driver_view(node) + "," + listed(cudaGraphMemcpyNodeGetParams(node, &copy));
            line += listed(copy.srcPos.x, copy.srcPos.y, copy.dstPos.x, copy.dstPos.y,
                           copy.extent.width, copy.extent.height);
        }
        heading(line);
    }
}

CASE(fills_in_3d, PER_THREAD) {
    cudaPitchedPtr box = {untouched(), 7, 7, 7};
    SEE(cudaMalloc3D(nullptr, {1, 1, 1}));
    for (const cudaExtent &extent :
         {cudaExtent{0, 2, 2}, {2, 2, 0}, {MiB, MiB, MiB}, {100, 4, 5}}) {
        SEE(cudaMalloc3D(&box, extent));
        heading(listed(box.ptr != nullptr, box.pitch, box.xsize, box.ysize));
    }
    box.ptr = patterned(device_memory(SIZE), 1);
    int value = 0;
    for (const cudaExtent &extent : {cudaExtent{512, 4, 3},
                                     {100, 4, 3},
                                     {50, 4, 3},
                                     {512, 2, 2},
                                     {30, 3, 2},
                                     {20, 5, 1},
                                     {600, 1, 1},
                                     {10, 5, 2},
                                     {600, 2, 1},
                                     {600, 1, 2},
                                     {0, 9, 9}}) {
        heading(listed(extent.width, extent.height, extent.depth));
        SEE(cudaMemset3D(box, ++value, extent));
        VALUE(sum(box.ptr));
        SEE_CAPTURED(cudaMemset3DAsync(box, 1, extent, stream));
    }
    box.ysize = 0;
    SEE(cudaMemset3D(box, 1, {8, 1, 1}));
    SEE(cudaMemset3D(box, 1, {8, 2, 1}));
    SEE(cudaMemset3D(box, 1, {8, 1, 2}));
}

CASE(batched_copies, PER_THREAD | NEEDS_GPU) {
    char *host = patterned(pinned_memory(SIZE), 1);
    char *device = patterned(device_memory(SIZE), 2);
    void *const destinations[] = {device, device + 100};
    const void *const sources[] = {host + 7, host + 500};
    const size_t sizes[] = {50, 300};
    size_t start = 0;
    cudaMemcpyAttributes attributes = {cudaMemcpySrcAccessOrderStream, {}, {}, 0};
    SEE(cudaMemcpyBatchAsync(destinations, sources, sizes, 2, &attributes, &start, 1, nullptr));
    SEE(cudaMemcpyBatchAsync(destinations, sources, sizes, 2, &attributes, &start, 1,
                             new_stream()));
    SEE(cudaMemcpyBatchAsync(destinations, sources, sizes, 0, &attributes, &start, 1,
                             new_stream()));
    SEE(cudaMemcpyBatchAsync(destinations, sources, sizes, 2, nullptr, nullptr, 0, new_stream()));
    VALUE(sum(device));

    cudaArray_t array = patterned_array(16, 8, 3);
    cudaMemcpy3DBatchOp copy = {{cudaMemcpyOperandTypePointer, {}},
                                {cudaMemcpyOperandTypeArray, {}},
                                {5, 3, 1},
                                cudaMemcpySrcAccessOrderStream,
                                0};
    copy.src.op.ptr = {host, 9, 0, {}};
    copy.dst.op.array = {array, {2, 1, 0}};
    SEE(cudaMemcpy3DBatchAsync(1, &copy, 0, new_stream()));
    SEE(cudaMemcpy3DBatchAsync(1, &copy, 0, nullptr));
    SEE(cudaMemcpy3DBatchAsync(1, &copy, 1, new_stream()));
    SEE(cudaMemcpy3DBatchAsync(0, &copy, 0, new_stream()));
    VALUE(array_sum(array));
}
