#include "api/entry.h"

static Status fill(void *memory, int value, size_t size, Ordering ordering) {
    TRY(enter_context());
    if (size == 0)
        return cudaSuccess;
    return ORDERED(ordering, cuMemsetD8, cuMemsetD8Async, (CUdeviceptr)memory, (unsigned char)value,
                   size);
}

static Status fill_rows(void *memory, size_t pitch, int value, size_t width, size_t height,
                        Ordering ordering) {
    TRY(enter_context());
    if (width == 0 || height == 0)
        return cudaSuccess;
    return ORDERED(ordering, cuMemsetD2D8, cuMemsetD2D8Async, (CUdeviceptr)memory, pitch,
                   (unsigned char)value, width, height);
}

BLOCKING_TWINS(cudaMemset, (void *memory, int value, size_t size), fill, (memory, value, size))

cudaError_t cudaMemsetAsync(void *memory, int value, size_t size, cudaStream_t stream) {
    return finish(fill(memory, value, size, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemsetAsync, (void *memory, int value, size_t size, cudaStream_t stream),
          (memory, value, size, stream))

BLOCKING_TWINS(cudaMemset2D, (void *memory, size_t pitch, int value, size_t width, size_t height),
               fill_rows, (memory, pitch, value, width, height))

cudaError_t cudaMemset2DAsync(void *memory, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return finish(fill_rows(memory, pitch, value, width, height, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemset2DAsync,
          (void *memory, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream),
          (memory, pitch, value, width, height, stream))
