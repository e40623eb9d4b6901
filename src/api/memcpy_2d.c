/* Copies of pitched rows. */
#include "api/entry.h"

static Status memory_types(enum cudaMemcpyKind kind, CUmemorytype *to, CUmemorytype *from) {
    if ((unsigned)kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    const bool to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
    const bool from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
    const CUmemorytype other =
        kind == cudaMemcpyDefault ? CU_MEMORYTYPE_UNIFIED : CU_MEMORYTYPE_DEVICE;
    *to = to_host ? CU_MEMORYTYPE_HOST : other;
    *from = from_host ? CU_MEMORYTYPE_HOST : other;
    return cudaSuccess;
}

static Status copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                        size_t width, size_t height, enum cudaMemcpyKind kind, Ordering ordering) {
    /* The memory types tell the driver which of each pair of addresses to read. */
    CUDA_MEMCPY2D copy = {
        .dstHost = to,
        .dstDevice = (CUdeviceptr)to,
        .dstPitch = to_pitch,
        .srcHost = from,
        .srcDevice = (CUdeviceptr)from,
        .srcPitch = from_pitch,
        .WidthInBytes = width,
        .Height = height,
    };
    TRY(enter_context());
    if (width == 0 || height == 0)
        return cudaSuccess;
    if (height > 1 && (width > to_pitch || width > from_pitch))
        return cudaErrorInvalidPitchValue;
    TRY(memory_types(kind, &copy.dstMemoryType, &copy.srcMemoryType));
    return ORDERED(ordering, cuMemcpy2DUnaligned, cuMemcpy2DAsync, &copy);
}

BLOCKING_TWINS(cudaMemcpy2D,
               (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                size_t height, enum cudaMemcpyKind kind),
               copy_rows, (to, to_pitch, from, from_pitch, width, height, kind))

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return finish(copy_rows(to, to_pitch, from, from_pitch, width, height, kind, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpy2DAsync,
          (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
           size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
          (to, to_pitch, from, from_pitch, width, height, kind, stream))
