/* Arrays and mipmaps. An array is packed rows in device memory. */
#include "model.h"

enum {
    WIDEST = 1 << 17,
    MOST_LEVELS = 18,
    COMPRESSED_EDGE = 4
};

struct CUmipmappedArray_st {
    CUarray levels[MOST_LEVELS];
};

static bool is_compressed(CUarray_format format) {
    return format >= CU_AD_FORMAT_BC1_UNORM && format <= CU_AD_FORMAT_BC7_UNORM_SRGB;
}

/* Of an element, or of a compressed block. 0 for a format that the device lacks. */
static size_t unit_bytes(const CUDA_ARRAY3D_DESCRIPTOR *shape) {
    switch (shape->Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
    case CU_AD_FORMAT_UNORM_INT8X1 ... CU_AD_FORMAT_UNORM_INT8X4:
    case CU_AD_FORMAT_SNORM_INT8X1 ... CU_AD_FORMAT_SNORM_INT8X4:
    case CU_AD_FORMAT_UNORM_INT_101010_2:
        return shape->NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
    case CU_AD_FORMAT_UNORM_INT16X1 ... CU_AD_FORMAT_UNORM_INT16X4:
    case CU_AD_FORMAT_SNORM_INT16X1 ... CU_AD_FORMAT_SNORM_INT16X4:
        return 2 * shape->NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
        return 4 * shape->NumChannels;
    case CU_AD_FORMAT_BC1_UNORM ... CU_AD_FORMAT_BC1_UNORM_SRGB:
    case CU_AD_FORMAT_BC4_UNORM ... CU_AD_FORMAT_BC4_SNORM:
        return 8;
    default:
        return is_compressed(shape->Format) ? 16 : 0;
    }
}

static size_t at_least_one(size_t count) {
    return count ? count : 1;
}

static CUresult create(CUarray *array, CUDA_ARRAY3D_DESCRIPTOR shape) {
    const size_t edge = is_compressed(shape.Format) ? COMPRESSED_EDGE : 1;
    struct CUarray_st made = {.shape = shape,
                              .row_bytes = (shape.Width + edge - 1) / edge * unit_bytes(&shape),
                              .rows = (at_least_one(shape.Height) + edge - 1) / edge,
                              .slices = at_least_one(shape.Depth)};
    VALID(array && shape.Width <= WIDEST && shape.Flags < 1 << 9 &&
          !(shape.Flags & CUDA_ARRAY3D_COLOR_ATTACHMENT));
    VALID(!(shape.Flags & CUDA_ARRAY3D_TEXTURE_GATHER) || (shape.Height && !shape.Depth));
    VALID(!(shape.Flags & CUDA_ARRAY3D_SPARSE) || shape.Height);
    TRY(allocate(&made.base, made.row_bytes * made.rows * made.slices, DEVICE, current_context()));
    *array = memcpy(new_zeroed(sizeof made), &made, sizeof made);
    return CUDA_SUCCESS;
}

static void destroy(CUarray array) {
    await_context(current_context());
    release(find_allocation(array->base));
    free(array);
}

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape) {
    ENTER_CONTEXT();
    return create(array, *shape);
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array) {
    ENTER();
    NEED(array, INVALID_HANDLE);
    *shape = array->shape;
    return CUDA_SUCCESS;
}

CUresult cuArrayDestroy(CUarray array) {
    ENTER_CONTEXT();
    destroy(array);
    return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *mipmap, const CUDA_ARRAY3D_DESCRIPTOR *largest,
                                unsigned levels) {
    struct CUmipmappedArray_st made = {0};
    CUDA_ARRAY3D_DESCRIPTOR shape = *largest;
    ENTER_CONTEXT();
    for (size_t level = 0; level < at_least_one(levels) && shape.Width; level++) {
        TRY(create(&made.levels[level], shape));
        shape.Width /= 2;
        shape.Height -= shape.Height / 2;
    }
    *mipmap = memcpy(new_zeroed(sizeof made), &made, sizeof made);
    return CUDA_SUCCESS;
}

CUarray level_of(CUmipmappedArray mipmap, unsigned level) {
    return mipmap && level < MOST_LEVELS ? mipmap->levels[level] : NULL;
}

CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned level) {
    ENTER_CONTEXT();
    VALID(array && level_of(mipmap, level));
    *array = level_of(mipmap, level);
    return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap) {
    ENTER_CONTEXT();
    for (unsigned level = 0; level_of(mipmap, level); level++)
        destroy(level_of(mipmap, level));
    free(mipmap);
    return CUDA_SUCCESS;
}
