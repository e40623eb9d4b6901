/* Translates between channel descriptions and the driver's element formats. */
#ifndef CONVERT_CHANNEL_FORMAT_H
#define CONVERT_CHANNEL_FORMAT_H

#include "driver/driver.h"

Status to_driver_format(const struct cudaChannelFormatDesc *description, CUarray_format *format,
                        unsigned *channels);
Status from_driver_format(CUarray_format format, unsigned channels,
                          struct cudaChannelFormatDesc *description);
Status describe_array(const struct cudaChannelFormatDesc *description, struct cudaExtent extent,
                      unsigned flags, CUDA_ARRAY3D_DESCRIPTOR *array);

/* An array as the driver's copies see it: rows of blocks. A block is one element, or 4 by 4 of them
   in a compressed format. */
typedef struct {
    size_t block_bytes, block_edge;
    size_t row_bytes;
} ArrayLayout;

static inline size_t blocks_for(size_t elements, const ArrayLayout *layout) {
    return elements / layout->block_edge + (elements % layout->block_edge != 0);
}

Status array_layout(cudaArray_const_t array, ArrayLayout *layout);

#endif
