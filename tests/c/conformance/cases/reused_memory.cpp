// Memory that is freed and allocated again, which our runtime can be asked to keep in between.
#include "fast_paths.h"
#include "fixtures.h"

namespace {

constexpr const char *HITS = "cache.hits";
constexpr size_t SIZE = 3 * MiB + 1;

int type_of(const void *memory) {
    cudaPointerAttributes attributes = {};
    MUST(cudaPointerGetAttributes(&attributes, memory));
    return attributes.type;
}

void see_reuse(cudaError_t (*allocate)(void **, size_t), cudaError_t (*release)(void *)) {
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    void *memory = nullptr;
    MUST(allocate(&memory, SIZE));
    SEE_WAIT(stream, BRIEF, release(memory));
    VALUE(type_of(static_cast<char *>(memory) + SIZE - 1));
    SEE(release(memory));
    SEE(cudaFreeAsync(memory, nullptr));
    SEE_ROUTE(HITS, allocate(&memory, SIZE));
    VALUE(type_of(memory));
    SEE(cudaMemset(memory, 0, SIZE));
    SEE(cudaMemset(memory, 0, SIZE + 1));
    SEE_WAIT(stream, BRIEF, release(memory));
    heading("a smaller block ends where it was asked to");
    SEE_NO_ROUTE(HITS, allocate(&memory, SIZE - 1));
    SEE(cudaMemset(memory, 0, SIZE));
}

} // namespace

CASE(reused_blocks, PORTABLE) {
    see_reuse(cudaMalloc, cudaFree);
    see_reuse(cudaMallocHost, cudaFreeHost);
    heading("other flags");
    void *memory = nullptr;
    unsigned flags = 0;
    SEE_NO_ROUTE(HITS, cudaHostAlloc(&memory, SIZE, cudaHostAllocWriteCombined));
    SEE(cudaHostGetFlags(&flags, memory));
    VALUE(flags);
}

CASE(blocks_freed_in_other_ways, PORTABLE) {
    void *memory = nullptr;
    cudaIpcMemHandle_t handle;
    heading("by the driver");
    memory = device_memory(SIZE);
    MUST(DRIVER(cuMemFree)(reinterpret_cast<CUdeviceptr>(memory)));
    SEE(cudaFree(memory));
    heading("in stream order");
    SEE_NO_ROUTE(HITS, cudaMalloc(&memory, SIZE));
    SEE(cudaFreeAsync(memory, nullptr));
    MUST(cudaDeviceSynchronize());
    heading("after being shared");
    SEE_NO_ROUTE(HITS, cudaMalloc(&memory, SIZE));
    SEE(cudaIpcGetMemHandle(&handle, memory));
    SEE(cudaFree(memory));
    SEE_NO_ROUTE(HITS, cudaMalloc(&memory, SIZE));
    SEE(cudaFree(memory));
    SEE(cudaIpcGetMemHandle(&handle, memory));
    heading("by a reset, after which addresses recur");
    MUST(cudaDeviceReset());
    CUdeviceptr foreign = 0;
    MUST(cudaFree(nullptr));
    MUST(DRIVER(cuMemAlloc)(&foreign, SIZE));
    VALUE(type_of(reinterpret_cast<void *>(foreign)));
    SEE(cudaFree(reinterpret_cast<void *>(foreign)));
    SEE_NO_ROUTE(HITS, cudaMalloc(&memory, SIZE));
    SEE(cudaMemset(memory, 0, SIZE));
    heading("under another context");
    SEE(cudaFree(device_memory(SIZE)));
    new_user_context();
    SEE(cudaFree(memory));
    SEE_NO_ROUTE(HITS, cudaMalloc(&memory, SIZE));
}

CASE(reuse_during_capture, PORTABLE) {
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = nullptr;
    void *memory = device_memory(SIZE);
    heading("another thread's capture, which does not concern this one");
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    in_thread([&] {
        SEE(cudaFree(memory));
        SEE_ROUTE(HITS, cudaMalloc(&memory, SIZE));
    });
    SEE(cudaStreamEndCapture(stream, &graph));
    heading("a capture that forbids both");
    MUST(cudaFree(device_memory(SIZE)));
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SEE_OUTPUT(cudaMalloc(&out, SIZE));
    SEE(cudaFree(memory));
    SEE(cudaStreamEndCapture(stream, &graph));
    VALUE(type_of(memory));
    SEE(cudaFree(memory));
}

CASE(free_leaves_pools_alone, NEEDS_GPU) {
    void *memory = device_memory(SIZE);
    MUST(cudaFreeAsync(pool_memory(MiB), nullptr));
    SEE(cudaFree(memory));
    VALUE(pool_holds_memory());
    SEE_ROUTE(HITS, cudaMalloc(&memory, SIZE));
}
