/* Arrays and mipmapped arrays. */
#include "runtime/api/forward.h"
#include "runtime/convert/channel_format.h"

#include <string.h>

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind) {
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

static bool is_valid_shape(struct cudaExtent extent, unsigned flags) {
    enum {
        CUBE_FACES = 6
    };
    const bool layered = flags & cudaArrayLayered;
    if (extent.width == 0 || (layered ? extent.depth == 0 : extent.depth > 0 && extent.height == 0))
        return false;
    return !(flags & cudaArrayCubemap) ||
           (extent.width == extent.height &&
            (layered ? extent.depth % CUBE_FACES == 0 : extent.depth == CUBE_FACES));
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *description,
                              struct cudaExtent extent, unsigned int flags) {
    LOGGED(cudaMalloc3DArray, array, description, extent, flags);
    CUDA_ARRAY3D_DESCRIPTOR recipe;
    CHECK(enter_context());
    REQUIRE(array && description);
    *array = NULL;
    REQUIRE(is_valid_shape(extent, flags));
    CHECK(describe_array(description, extent, flags, &recipe));
    return finish(driver.cuArray3DCreate((CUarray *)array, &recipe));
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *description,
                            size_t width, size_t height, unsigned int flags) {
    LOGGED(cudaMallocArray, array, description, width, height, flags);
    return cudaMalloc3DArray(array, description, (struct cudaExtent){width, height, 0}, flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const struct cudaChannelFormatDesc *description,
                                     struct cudaExtent extent, unsigned int levels,
                                     unsigned int flags) {
    LOGGED(cudaMallocMipmappedArray, mipmap, description, extent, levels, flags);
    CUDA_ARRAY3D_DESCRIPTOR recipe;
    CHECK(enter_context());
    REQUIRE(mipmap && description);
    *mipmap = NULL;
    REQUIRE(is_valid_shape(extent, flags));
    CHECK(describe_array(description, extent, flags, &recipe));
    return finish(driver.cuMipmappedArrayCreate((CUmipmappedArray *)mipmap, &recipe, levels));
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    LOGGED(cudaFreeArray, array);
    CHECK(enter_context());
    return array ? finish(driver.cuArrayDestroy((CUarray)array)) : cudaSuccess;
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
    LOGGED(cudaFreeMipmappedArray, mipmap);
    CHECK(enter_context());
    return mipmap ? finish(driver.cuMipmappedArrayDestroy((CUmipmappedArray)mipmap)) : cudaSuccess;
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *description, struct cudaExtent *extent,
                             unsigned int *flags, cudaArray_t array) {
    LOGGED(cudaArrayGetInfo, description, extent, flags, array);
    CUDA_ARRAY3D_DESCRIPTOR found = {0};
    struct cudaChannelFormatDesc format = {0};
    CHECK(runtime_init());
    Status status = driver.cuArray3DGetDescriptor(&found, (CUarray)array);
    if (status == 0)
        status = from_driver_format(found.Format, found.NumChannels, &format);
    if (description)
        *description = format;
    if (extent)
        *extent = (struct cudaExtent){found.Width, found.Height, found.Depth};
    if (flags)
        *flags = found.Flags;
    return finish(status);
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *description, cudaArray_const_t array) {
    LOGGED(cudaGetChannelDesc, description, array);
    CUDA_ARRAY3D_DESCRIPTOR found;
    CHECK(enter_context());
    REQUIRE(description);
    CHECK(driver.cuArray3DGetDescriptor(&found, (CUarray)array));
    return finish(from_driver_format(found.Format, found.NumChannels, description));
}

FORWARD(cudaGetMipmappedArrayLevel, NEEDS_CONTEXT, cuMipmappedArrayGetLevel,
        (cudaArray_t *, array, CUarray *), (cudaMipmappedArray_const_t, mipmap, CUmipmappedArray),
        (unsigned int, level))

FORWARD(cudaArrayGetPlane, NEEDS_CONTEXT, cuArrayGetPlane, (cudaArray_t *, plane, CUarray *),
        (cudaArray_t, array, CUarray), (unsigned int, index))

/* The result is zeroed even if the query fails, and the driver skips its reserved part. */
static Status start_query(void *answer, size_t size) {
    TRY(runtime_init());
    if (!answer)
        return cudaErrorInvalidValue;
    memset(answer, 0, size);
    return cudaSuccess;
}

cudaError_t cudaArrayGetSparseProperties(struct cudaArraySparseProperties *properties,
                                         cudaArray_t array) {
    LOGGED(cudaArrayGetSparseProperties, properties, array);
    CHECK(start_query(properties, sizeof *properties));
    return finish(driver.cuArrayGetSparseProperties((CUDA_ARRAY_SPARSE_PROPERTIES *)properties,
                                                    (CUarray)array));
}

cudaError_t cudaMipmappedArrayGetSparseProperties(struct cudaArraySparseProperties *properties,
                                                  cudaMipmappedArray_t mipmap) {
    LOGGED(cudaMipmappedArrayGetSparseProperties, properties, mipmap);
    CHECK(start_query(properties, sizeof *properties));
    return finish(driver.cuMipmappedArrayGetSparseProperties(
        (CUDA_ARRAY_SPARSE_PROPERTIES *)properties, (CUmipmappedArray)mipmap));
}

cudaError_t cudaArrayGetMemoryRequirements(struct cudaArrayMemoryRequirements *requirements,
                                           cudaArray_t array, int device) {
    LOGGED(cudaArrayGetMemoryRequirements, requirements, array, device);
    CHECK(start_query(requirements, sizeof *requirements));
    return finish(driver.cuArrayGetMemoryRequirements(
        (CUDA_ARRAY_MEMORY_REQUIREMENTS *)requirements, (CUarray)array, device));
}

cudaError_t
cudaMipmappedArrayGetMemoryRequirements(struct cudaArrayMemoryRequirements *requirements,
                                        cudaMipmappedArray_t mipmap, int device) {
    LOGGED(cudaMipmappedArrayGetMemoryRequirements, requirements, mipmap, device);
    CHECK(start_query(requirements, sizeof *requirements));
    return finish(driver.cuMipmappedArrayGetMemoryRequirements(
        (CUDA_ARRAY_MEMORY_REQUIREMENTS *)requirements, (CUmipmappedArray)mipmap, device));
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *elements,
                                                 const struct cudaChannelFormatDesc *description,
                                                 int device) {
    LOGGED(cudaDeviceGetTexture1DLinearMaxWidth, elements, description, device);
    CUarray_format format = CU_AD_FORMAT_FLOAT;
    unsigned channels = 0;
    CHECK(runtime_init());
    CHECK(to_driver_format(description, &format, &channels));
    return finish(driver.cuDeviceGetTexture1DLinearMaxWidth(elements, format, channels, device));
}
