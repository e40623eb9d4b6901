// Small copies to pageable memory. Our runtime stages those of 256 KiB, and no smaller ones.
#include "fast_paths.h"
#include "fixtures.h"
#include "kernels.h"

#include <cstring>
#include <thread>

namespace {

const auto DOWN = cudaMemcpyDeviceToHost;
constexpr const char *SMALL_ROUTE = "medium.copies";
constexpr size_t SIZE = 256 * KiB;

char *device_pattern(size_t size) {
    char *device = device_memory(size);
    write_to(device, pattern(size, 1));
    return device;
}

} // namespace

CASE(small_download_bytes, PER_THREAD) {
    constexpr size_t TOTAL = 257 * KiB;
    const Bytes source = pattern(TOTAL, 1);
    char *device = device_pattern(TOTAL);
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    for (const size_t size : {size_t{1}, size_t{4099}, 256 * KiB, 256 * KiB + 1}) {
        const ExpectRoute route(SMALL_ROUTE, size >= SIZE ? 2 : 0);
        Bytes expected(TOTAL, 0xee);
        Bytes blocking = expected;
        Bytes queued = expected;
        memcpy(&expected[3], &source[5], size);
        VALUE(size);
        SEE(cudaMemcpy(&blocking[3], device + 5, size, DOWN));
        SEE(cudaMemcpyAsync(&queued[3], device + 5, size, cudaMemcpyDefault, stream));
        VALUE(blocking == expected && queued == expected);
    }
    heading("nothing is written by a copy that fails");
    Bytes host(64, 7);
    SEE_NO_ROUTE(SMALL_ROUTE, cudaMemcpy(host.data(), device + TOTAL - 1, 2, DOWN));
    SEE_NO_ROUTE(SMALL_ROUTE, cudaMemcpyAsync(host.data(), source.data(), 2, DOWN, stream));
    VALUE(host == Bytes(64, 7));
    heading("other memory");
    SEE_NO_ROUTE(SMALL_ROUTE, cudaMemcpy(pinned_memory(4), device, 4, DOWN));
    SEE_NO_ROUTE(SMALL_ROUTE, cudaMemcpy(managed_memory(4), device, 4, DOWN));
    SEE_NO_ROUTE(SMALL_ROUTE, cudaMemcpy(host.data(), source.data(), 4, cudaMemcpyDefault));
}

CASE(small_downloads_from_many_threads, PORTABLE) {
    constexpr size_t THREADS = 20; // more than there are slots
    char *device = device_memory(THREADS * SIZE);
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    Bytes received(THREADS * SIZE);
    const Bytes sent = pattern(received.size(), 2);
    char *pinned =
        static_cast<char *>(memcpy(pinned_memory(sent.size()), sent.data(), sent.size()));
    SEE_ROUTE(SMALL_ROUTE, cudaMemcpy(received.data(), device, SIZE, DOWN));
    const Gate gate(stream, Gate::BRIEF_MS);
    MUST(cudaMemcpyAsync(device, pinned, sent.size(), cudaMemcpyHostToDevice, stream));
    std::vector<std::thread> threads;
    for (size_t at = 0; at < sent.size(); at += SIZE)
        threads.emplace_back(
            [&, at] { MUST(cudaMemcpyAsync(&received[at], device + at, SIZE, DOWN, stream)); });
    for (std::thread &thread : threads)
        thread.join();
    VALUE(received == sent);
}

CASE(small_download_and_capture, PORTABLE) {
    char *device = device_pattern(SIZE);
    cudaStream_t capturing = new_stream(cudaStreamNonBlocking);
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    Bytes host(SIZE);
    cudaGraph_t graph = nullptr;
    heading("the first, during a global capture and behind slow work");
    const Gate gate(stream, Gate::BRIEF_MS);
    MUST(cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal));
    SEE_ROUTE(SMALL_ROUTE, cudaMemcpyAsync(host.data(), device, SIZE, DOWN, stream));
    SEE_ROUTE(SMALL_ROUTE, cudaMemcpy(host.data(), device, SIZE, DOWN));
    VALUE(host == pattern(SIZE, 1));
    heading("a captured copy writes the program's memory at each launch");
    host.assign(SIZE, 0);
    SEE_NO_ROUTE(SMALL_ROUTE, cudaMemcpyAsync(host.data(), device, SIZE, DOWN, capturing));
    SEE(cudaStreamEndCapture(capturing, &graph));
    cudaGraphExec_t exec = nullptr;
    MUST(cudaGraphInstantiate(&exec, graph, 0));
    MUST(cudaGraphLaunch(exec, stream));
    MUST(cudaStreamSynchronize(stream));
    VALUE(host == pattern(SIZE, 1));
}

CASE(small_download_across_contexts, PORTABLE) {
    Bytes host(SIZE);
    const auto see_download = [&](const char *device, cudaStream_t stream) {
        host.assign(SIZE, 0);
        SEE_ROUTE(SMALL_ROUTE, cudaMemcpyAsync(host.data(), device, SIZE, DOWN, stream));
        VALUE(host == pattern(SIZE, 1));
    };
    see_download(device_pattern(SIZE), nullptr);
    MUST(cudaDeviceReset());
    see_download(device_pattern(SIZE), nullptr);
    new_user_context(CU_CTX_SCHED_BLOCKING_SYNC);
    cudaStream_t stream = new_stream();
    const char *device = device_pattern(SIZE);
    MUST(DRIVER(cuCtxPopCurrent)(nullptr));
    const Gate gate(stream, Gate::BRIEF_MS);
    see_download(device, stream);
}

CASE(small_download_side_effects, NEEDS_GPU) {
    char *device = device_pattern(SIZE);
    Bytes host(SIZE);
    heading("a pool keeps its memory");
    MUST(cudaFreeAsync(pool_memory(MiB), nullptr));
    SEE_ROUTE(SMALL_ROUTE, cudaMemcpyAsync(host.data(), device, SIZE, DOWN, nullptr));
    SEE_ROUTE(SMALL_ROUTE, cudaMemcpy(host.data(), device, SIZE, DOWN));
    VALUE(pool_holds_memory());

    heading("an earlier kernel faults");
    const ComingFault fault;
    host.assign(SIZE, 6);
    SEE_NO_ROUTE(SMALL_ROUTE, cudaMemcpyAsync(host.data(), device, SIZE, DOWN, nullptr));
    VALUE(host == Bytes(SIZE, 6));
}
