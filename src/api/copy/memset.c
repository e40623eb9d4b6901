#include "api/entry.h"
#include "convert/copy_descriptor.h"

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

BLOCKING_TWINS(cudaMemset, (void *memory, int value, size_t size), (memory, value, size),
               fill(memory, value, size, ordering))

cudaError_t cudaMemsetAsync(void *memory, int value, size_t size, cudaStream_t stream) {
    LOGGED(cudaMemsetAsync, memory, value, size, stream);
    return finish(fill(memory, value, size, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemsetAsync, (void *memory, int value, size_t size, cudaStream_t stream),
          (memory, value, size, stream))

BLOCKING_TWINS(cudaMemset2D, (void *memory, size_t pitch, int value, size_t width, size_t height),
               (memory, pitch, value, width, height),
               fill_rows(memory, pitch, value, width, height, ordering))

cudaError_t cudaMemset2DAsync(void *memory, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    LOGGED(cudaMemset2DAsync, memory, pitch, value, width, height, stream);
    return finish(fill_rows(memory, pitch, value, width, height, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemset2DAsync,
          (void *memory, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream),
          (memory, pitch, value, width, height, stream))

static Status fill_box(struct cudaPitchedPtr box, int value, struct cudaExtent extent,
                       Ordering ordering) {
    TRY(enter_context());
    if (is_empty(extent))
        return cudaSuccess;
    const bool one_row = extent.height == 1 && extent.depth == 1;
    if ((!one_row && extent.width > box.pitch) || extent.height > box.ysize)
        return cudaErrorInvalidValue;
    if (extent.depth == 1 || extent.height == box.ysize) {
        const size_t rows = extent.height * extent.depth;
        if (extent.width == box.pitch)
            return fill(box.ptr, value, extent.width * rows, ordering);
        return fill_rows(box.ptr, box.pitch, value, extent.width, rows, ordering);
    }
    for (size_t slice = 0; slice < extent.depth; slice++)
        TRY(fill_rows((char *)box.ptr + slice * box.pitch * box.ysize, box.pitch, value,
                      extent.width, extent.height, ordering));
    return cudaSuccess;
}

BLOCKING_TWINS(cudaMemset3D, (struct cudaPitchedPtr box, int value, struct cudaExtent extent),
               (box, value, extent), fill_box(box, value, extent, ordering))

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr box, int value, struct cudaExtent extent,
                              cudaStream_t stream) {
    LOGGED(cudaMemset3DAsync, box, value, extent, stream);
    return finish(fill_box(box, value, extent, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemset3DAsync,
          (struct cudaPitchedPtr box, int value, struct cudaExtent extent, cudaStream_t stream),
          (box, value, extent, stream))
