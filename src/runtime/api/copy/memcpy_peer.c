/* 1D copies between two devices. */
#include "runtime/api/variants.h"
#include "runtime/primary.h"

static Status copy_between(void *to, int to_device, const void *from, int from_device, size_t size,
                           Ordering ordering) {
    CUcontext to_context = NULL;
    CUcontext from_context = NULL;
    TRY(enter_context());
    if (size == 0)
        return cudaSuccess;
    TRY(check_device(to_device));
    TRY(primary_acquire(to_device, &to_context));
    TRY(check_device(from_device));
    TRY(primary_acquire(from_device, &from_context));
    if (ordering.blocking)
        return driver.cuMemcpyPeer((CUdeviceptr)to, to_context, (CUdeviceptr)from, from_context,
                                   size);
    return driver.cuMemcpyPeerAsync((CUdeviceptr)to, to_context, (CUdeviceptr)from, from_context,
                                    size, ordering.stream);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t size) {
    LOGGED(cudaMemcpyPeer, to, to_device, from, from_device, size);
    return finish(copy_between(to, to_device, from, from_device, size, BLOCKING_LEGACY));
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t size, cudaStream_t stream) {
    LOGGED(cudaMemcpyPeerAsync, to, to_device, from, from_device, size, stream);
    return finish(copy_between(to, to_device, from, from_device, size, ASYNC_ON(stream)));
}
