#include "runtime/convert/copy_request.h"

#include "runtime/convert/staged_copy.h"
#include "runtime/runtime.h"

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
        return copy_rectangle(PITCHED(to, size), PITCHED(from, size), size, 1, kind, ordering);
    case cudaMemcpyDefault:
        return ORDERED(ordering, cuMemcpy, cuMemcpyAsync, to_device, from_device, size);
    }
    return cudaErrorInvalidMemcpyDirection;
}

Status copy_bytes(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                  Ordering ordering) {
    if (size < SMALLEST_MEDIUM_COPY)
        return copy_by_driver(to, from, size, kind, ordering);
    const Outcome outcome = stage_run(runtime.staging, to, from, size, kind, ordering);
    return STAGED_OR(outcome, copy_by_driver(to, from, size, kind, ordering));
}

Status copy_rectangle(const CopySide *to, const CopySide *from, size_t width, size_t height,
                      enum cudaMemcpyKind kind, Ordering ordering) {
    CUDA_MEMCPY2D copy;
    TRY(describe_copy_2d(to, from, width, height, kind, &copy));
    const Outcome outcome = stage_pitched(runtime.staging, to, from,
                                          (struct cudaExtent){width, height, 1}, kind, ordering);
    return STAGED_OR(outcome, ORDERED(ordering, cuMemcpy2DUnaligned, cuMemcpy2DAsync, &copy));
}
