// Which calls wait for earlier work, and which streams wait for each other.
#include "fixtures.h"
#include "kernels.h"

CASE(waits_of_asynchronous_copies, PORTABLE) {
    char *device = device_memory(64 * MiB);
    char *host = pageable_memory(64 * MiB);
    char *pinned = pinned_memory(8 * MiB);
    cudaStream_t stream = new_stream();
    const cudaMemcpyKind up = cudaMemcpyHostToDevice;
    const cudaMemcpyKind down = cudaMemcpyDeviceToHost;
    SEE_WAIT(stream, AMPLE, cudaMemcpyAsync(device, host, 4 * KiB, up, stream));
    SEE_WAIT(stream, AMPLE, cudaMemcpyAsync(device, host, MiB, up, stream));
    SEE_WAIT(stream, AMPLE, cudaMemcpyAsync(device, host, 2 * MiB, up, stream));
    SEE_WAIT(stream, BRIEF, cudaMemcpyAsync(device, host, 4 * MiB, up, stream));
    SEE_WAIT(stream, BRIEF, cudaMemcpyAsync(device, host, 64 * MiB, up, stream));
    SEE_WAIT(stream, BRIEF, cudaMemcpyAsync(host, device, 4, down, stream));
    SEE_WAIT(stream, BRIEF, cudaMemcpyAsync(host, device, 8 * MiB, down, stream));
    SEE_WAIT(stream, AMPLE, cudaMemcpyAsync(device, pinned, 8 * MiB, up, stream));
    SEE_WAIT(stream, AMPLE, cudaMemcpyAsync(pinned, device, 8 * MiB, down, stream));
    SEE_WAIT(stream, BRIEF, cudaMemcpyAsync(host, host + 64, 4, cudaMemcpyHostToHost, stream));
    SEE_WAIT(stream, BRIEF, cudaMemcpyAsync(pinned, pinned + 64, 4, cudaMemcpyHostToHost, stream));
}

CASE(waits_of_blocking_calls, PORTABLE) {
    char *device = device_memory(MiB);
    char *host = pageable_memory(MiB);
    char *pinned = pinned_memory(MiB);
    char *pooled = pool_memory(MiB);
    void *memory = nullptr;
    cudaStream_t stream = new_stream();
    SEE_WAIT(stream, BRIEF, cudaMemcpy(device, host, 4, cudaMemcpyHostToDevice));
    SEE_WAIT(stream, BRIEF, cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
    SEE_WAIT(stream, BRIEF, cudaMemcpy(host, host + 64, 4, cudaMemcpyHostToHost));
    SEE_WAIT(stream, AMPLE, cudaMemcpy(device, device + 64, 4, cudaMemcpyDeviceToDevice));
    SEE_WAIT(stream, AMPLE, cudaMemcpy(device, host, 0, cudaMemcpyHostToDevice));
    SEE_WAIT(stream, AMPLE, cudaMemcpyPeer(device, 0, device + 64, 0, 4));
    SEE_WAIT(stream, AMPLE, cudaMemset(device, 0, 4));
    SEE_WAIT(stream, BRIEF, cudaMemset(pinned, 0, 4));
    SEE_WAIT(stream, AMPLE, cudaMallocHost(&memory, 4));
    SEE_WAIT(stream, AMPLE, cudaSetDevice(0));
    SEE_WAIT(stream, AMPLE, cudaFree(nullptr));
    SEE_WAIT(stream, AMPLE, cudaFree(pooled));
    SEE_WAIT(stream, BRIEF, cudaFree(device));
}

// Which stream handle 0 means shows in whether it waits for a gated blocking stream.
CASE(default_streams, PER_THREAD) {
    char *device = device_memory(MiB);
    char *host = pageable_memory(MiB);
    char *pinned = pinned_memory(MiB);
    cudaStream_t blocking = new_stream();
    cudaStream_t independent = new_stream(cudaStreamNonBlocking);
    SEE_WAIT(blocking, BRIEF, cudaStreamSynchronize(cudaStreamLegacy));
    SEE_WAIT(blocking, AMPLE, cudaStreamSynchronize(cudaStreamPerThread));
    SEE_WAIT(independent, AMPLE, cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
    SEE_WAIT(cudaStreamLegacy, BRIEF, cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
    SEE_WAIT(cudaStreamPerThread, BRIEF, cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
    SEE_WAIT(blocking, BRIEF_IF_LEGACY, cudaStreamSynchronize(nullptr));
    SEE_WAIT(blocking, BRIEF_IF_LEGACY, cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
    SEE_WAIT(blocking, BRIEF_IF_LEGACY, cudaMemcpy(device, pinned, 4, cudaMemcpyHostToDevice));
    SEE_WAIT(blocking, BRIEF_IF_LEGACY, cudaMemcpy(host, device, 4, cudaMemcpyDefault));
    SEE_WAIT(blocking, BRIEF_IF_LEGACY, cudaMemcpy(host, pinned, 4, cudaMemcpyHostToHost));
    SEE_WAIT(blocking, BRIEF_IF_LEGACY,
             cudaMemcpy2D(host, 8, device, 8, 4, 2, cudaMemcpyDeviceToHost));
    SEE_WAIT(blocking, BRIEF_IF_LEGACY,
             cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, nullptr));
    SEE_WAIT(blocking, BRIEF_IF_LEGACY, cudaMemset(pinned, 0, 4));
    SEE_WAIT(blocking, BRIEF_IF_LEGACY, cudaMemset2D(pinned, 8, 0, 4, 2));
}
