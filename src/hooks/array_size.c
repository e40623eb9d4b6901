#include "hooks/array_size.h"

#include "hooks/budget.h"

/* An array is stored in tiles, which are no larger than it needs. */
enum {
    TILE_BYTES = 64,
    FEWEST_TILE_ROWS = 8,
    MOST_TILE_ROWS = 128,
    MOST_TILE_SLICES = 16,
    COMPRESSED_EDGE = 4
};

static bool is_between(CUarray_format format, CUarray_format first, CUarray_format last) {
    return format >= first && format <= last;
}

static bool is_compressed(CUarray_format format) {
    return is_between(format, CU_AD_FORMAT_BC1_UNORM, CU_AD_FORMAT_BC7_UNORM_SRGB);
}

/* Of a block, if it is compressed. Video formats count as 16 bits a channel. */
static size_t element_size(CUarray_format format, size_t channels) {
    if (is_compressed(format))
        return format <= CU_AD_FORMAT_BC1_UNORM_SRGB ||
                       is_between(format, CU_AD_FORMAT_BC4_UNORM, CU_AD_FORMAT_BC4_SNORM)
                   ? 8
                   : 16;
    if (format == CU_AD_FORMAT_UNSIGNED_INT32 || format == CU_AD_FORMAT_SIGNED_INT32 ||
        format == CU_AD_FORMAT_FLOAT)
        return 4 * channels;
    if (format == CU_AD_FORMAT_UNSIGNED_INT8 || format == CU_AD_FORMAT_SIGNED_INT8 ||
        is_between(format, CU_AD_FORMAT_UNORM_INT8X1, CU_AD_FORMAT_UNORM_INT8X4) ||
        is_between(format, CU_AD_FORMAT_SNORM_INT8X1, CU_AD_FORMAT_SNORM_INT8X4))
        return channels;
    return 2 * channels;
}

static size_t at_level(size_t length, unsigned level, size_t unit) {
    return length >> level ? ((length >> level) - 1) / unit + 1 : 1;
}

static size_t in_tiles(size_t length, size_t smallest, size_t largest) {
    while (smallest < length && smallest < largest)
        smallest *= 2;
    return rounded_up(length, smallest);
}

size_t size_of_array(const CUDA_ARRAY3D_DESCRIPTOR *shape, unsigned levels) {
    size_t bytes = 0;
    if (!shape || !shape->Width ||
        shape->Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING))
        return 0;
    const bool is_solid =
        shape->Depth && !(shape->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP));
    const size_t edge = is_compressed(shape->Format) ? COMPRESSED_EDGE : 1;
    const size_t element = element_size(shape->Format, shape->NumChannels);
    size_t longest = shape->Width | shape->Height | (is_solid ? shape->Depth : 0);
    for (unsigned level = 0; longest && (level == 0 || level < levels); level++, longest /= 2) {
        const size_t row =
            rounded_up(product(at_level(shape->Width, level, edge), element), TILE_BYTES);
        const size_t rows = in_tiles(at_level(shape->Height, level, edge), FEWEST_TILE_ROWS,
                                     is_solid ? FEWEST_TILE_ROWS : MOST_TILE_ROWS);
        const size_t slices = is_solid
                                  ? in_tiles(at_level(shape->Depth, level, 1), 1, MOST_TILE_SLICES)
                                  : at_level(shape->Depth, 0, 1);
        if (__builtin_add_overflow(bytes, product(product(row, rows), slices), &bytes))
            return SIZE_MAX;
    }
    return bytes;
}
