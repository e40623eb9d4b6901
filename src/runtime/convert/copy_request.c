#include "runtime/convert/copy_request.h"

Status copy_bytes(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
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

Status copy_rectangle(const CopySide *to, const CopySide *from, size_t width, size_t height,
                      enum cudaMemcpyKind kind, Ordering ordering) {
    CUDA_MEMCPY2D copy;
    TRY(describe_copy_2d(to, from, width, height, kind, &copy));
    return ORDERED(ordering, cuMemcpy2DUnaligned, cuMemcpy2DAsync, &copy);
}
