/* Builds the driver's description of a 2D or 3D copy, and reads it back. */
#ifndef CONVERT_COPY_DESCRIPTOR_H
#define CONVERT_COPY_DESCRIPTOR_H

#include "driver/driver.h"

/* An array, or else pitched memory. `x` counts bytes. */
typedef struct {
    bool is_array;
    cudaArray_const_t array;
    const void *memory;
    size_t pitch, rows_per_slice;
    size_t x, y, z;
} CopySide;

static inline bool is_empty(struct cudaExtent box) {
    return box.width == 0 || box.height == 0 || box.depth == 0;
}

/* Each points to a side that lasts until the end of the enclosing block. */
#define IN_ARRAY(handle, column, row) \
    (&(const CopySide){.is_array = true, .array = (handle), .x = (column), .y = (row)})
#define PITCHED(start, row_pitch) (&(const CopySide){.memory = (start), .pitch = (row_pitch)})

Status describe_copy_2d(const CopySide *to, const CopySide *from, size_t width, size_t height,
                        enum cudaMemcpyKind kind, CUDA_MEMCPY2D *copy);
Status describe_copy_3d(const struct cudaMemcpy3DParms *parameters, CUDA_MEMCPY3D *copy);
Status read_copy_3d(const CUDA_MEMCPY3D *copy, struct cudaMemcpy3DParms *parameters);

#endif
