#include "runtime/api/variants.h"
#include "runtime/convert/copy_descriptor.h"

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

DEFINE_BLOCKING_AND_ASYNC(cudaMemset, cudaMemset_ptds, cudaMemsetAsync, cudaMemsetAsync_ptsz,
                          fill(memory, value, size, ordering), (void *, memory), (int, value),
                          (size_t, size))

DEFINE_BLOCKING_AND_ASYNC(cudaMemset2D, cudaMemset2D_ptds, cudaMemset2DAsync,
                          cudaMemset2DAsync_ptsz,
                          fill_rows(memory, pitch, value, width, height, ordering),
                          (void *, memory), (size_t, pitch), (int, value), (size_t, width),
                          (size_t, height))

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

DEFINE_BLOCKING_AND_ASYNC(cudaMemset3D, cudaMemset3D_ptds, cudaMemset3DAsync,
                          cudaMemset3DAsync_ptsz, fill_box(box, value, extent, ordering),
                          (struct cudaPitchedPtr, box), (int, value), (struct cudaExtent, extent))
