/* Copies of one run of bytes. */
#include "api/memcpy.h"

static Status copy_by_driver(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                             Ordering ordering) {
    const CUdeviceptr to_device = (CUdeviceptr)to;
    const CUdeviceptr from_device = (CUdeviceptr)from;
    switch (kind) {
    case cudaMemcpyHostToDevice:
        return ORDERED(ordering, cuMemcpyHtoD, cuMemcpyHtoDAsync, to_device, from, size);
    case cudaMemcpyDeviceToHost:
        return ORDERED(ordering, cuMemcpyDtoH, cuMemcpyDtoHAsync, to, from_device, size);
    case cudaMemcpyDeviceToDevice:
        return ORDERED(ordering, cuMemcpyDtoD, cuMemcpyDtoDAsync, to_device, from_device, size);
    case cudaMemcpyHostToHost: /* not memcpy, which would overtake queued work */
        return copy_rectangle(pitched(to, size), pitched(from, size), size, 1, kind, ordering);
    case cudaMemcpyDefault:
        return ORDERED(ordering, cuMemcpy, cuMemcpyAsync, to_device, from_device, size);
    }
    return cudaErrorInvalidMemcpyDirection;
}

Status copy_bytes(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                  Ordering ordering) {
    Status status = cudaSuccess;
    if (stage_run(to, from, size, kind, ordering, &status))
        return status;
    return copy_by_driver(to, from, size, kind, ordering);
}

static Status copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                   Ordering ordering) {
    TRY(enter_context());
    return size ? copy_bytes(to, from, size, kind, ordering) : cudaSuccess;
}

BLOCKING_TWINS(cudaMemcpy, (void *to, const void *from, size_t size, enum cudaMemcpyKind kind),
               (to, from, size, kind), copy(to, from, size, kind, ordering))

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    LOGGED(cudaMemcpyAsync, to, from, size, kind, stream);
    return finish(copy(to, from, size, kind, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpyAsync,
          (void *to, const void *from, size_t size, enum cudaMemcpyKind kind, cudaStream_t stream),
          (to, from, size, kind, stream))
