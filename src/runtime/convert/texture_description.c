#include "runtime/convert/texture_description.h"

#include "runtime/convert/channel_format.h"

#include <string.h>

Status to_driver_resource(const struct cudaResourceDesc *from, CUDA_RESOURCE_DESC *to) {
    if (!from)
        return cudaErrorInvalidValue;
    memset(to, 0, sizeof *to);
    to->resType = (CUresourcetype)from->resType;
    switch (from->resType) {
    case cudaResourceTypeArray:
        to->res.array.hArray = (CUarray)from->res.array.array;
        return from->res.array.array ? cudaSuccess : cudaErrorInvalidResourceHandle;
    case cudaResourceTypeMipmappedArray:
        to->res.mipmap.hMipmappedArray = (CUmipmappedArray)from->res.mipmap.mipmap;
        return from->res.mipmap.mipmap ? cudaSuccess : cudaErrorInvalidResourceHandle;
    case cudaResourceTypeLinear:
        to->res.linear.devPtr = (CUdeviceptr)from->res.linear.devPtr;
        to->res.linear.sizeInBytes = from->res.linear.sizeInBytes;
        return to_driver_format(&from->res.linear.desc, &to->res.linear.format,
                                &to->res.linear.numChannels);
    case cudaResourceTypePitch2D:
        to->res.pitch2D.devPtr = (CUdeviceptr)from->res.pitch2D.devPtr;
        to->res.pitch2D.width = from->res.pitch2D.width;
        to->res.pitch2D.height = from->res.pitch2D.height;
        to->res.pitch2D.pitchInBytes = from->res.pitch2D.pitchInBytes;
        return to_driver_format(&from->res.pitch2D.desc, &to->res.pitch2D.format,
                                &to->res.pitch2D.numChannels);
    }
    return cudaErrorInvalidValue;
}

Status from_driver_resource(const CUDA_RESOURCE_DESC *from, struct cudaResourceDesc *to) {
    memset(to, 0, sizeof *to);
    to->resType = (enum cudaResourceType)from->resType;
    switch (from->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        to->res.array.array = (cudaArray_t)from->res.array.hArray;
        return cudaSuccess;
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        to->res.mipmap.mipmap = (cudaMipmappedArray_t)from->res.mipmap.hMipmappedArray;
        return cudaSuccess;
    case CU_RESOURCE_TYPE_LINEAR:
        to->res.linear.devPtr = (void *)from->res.linear.devPtr;
        to->res.linear.sizeInBytes = from->res.linear.sizeInBytes;
        return from_driver_format(from->res.linear.format, from->res.linear.numChannels,
                                  &to->res.linear.desc);
    case CU_RESOURCE_TYPE_PITCH2D:
        to->res.pitch2D.devPtr = (void *)from->res.pitch2D.devPtr;
        to->res.pitch2D.width = from->res.pitch2D.width;
        to->res.pitch2D.height = from->res.pitch2D.height;
        to->res.pitch2D.pitchInBytes = from->res.pitch2D.pitchInBytes;
        return from_driver_format(from->res.pitch2D.format, from->res.pitch2D.numChannels,
                                  &to->res.pitch2D.desc);
    }
    return cudaErrorInvalidValue;
}

static Status format_of(const CUDA_RESOURCE_DESC *resource, struct cudaChannelFormatDesc *format) {
    /* The linear and pitched forms keep their format in the same place. */
    CUDA_ARRAY3D_DESCRIPTOR found = {.Format = resource->res.linear.format,
                                     .NumChannels = resource->res.linear.numChannels};
    CUarray array = resource->res.array.hArray;
    if (resource->resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
        TRY(driver.cuMipmappedArrayGetLevel(&array, resource->res.mipmap.hMipmappedArray, 0));
    if (resource->resType <= CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
        TRY(driver.cuArray3DGetDescriptor(&found, array));
    return from_driver_format(found.Format, found.NumChannels, format);
}

static bool is_integer(const struct cudaChannelFormatDesc *format) {
    return format->f == cudaChannelFormatKindSigned || format->f == cudaChannelFormatKindUnsigned;
}

static bool can_normalise(const struct cudaChannelFormatDesc *format) {
    return is_integer(format) && format->x <= 16;
}

/* Every other format has one read mode that it accepts. */
static bool is_always_normalised(enum cudaChannelFormatKind kind) {
    return kind >= cudaChannelFormatKindUnsignedNormalized8X1 &&
           kind <= cudaChannelFormatKindUnsignedBlockCompressed7SRGB &&
           kind != cudaChannelFormatKindUnsignedBlockCompressed6H &&
           kind != cudaChannelFormatKindSignedBlockCompressed6H;
}

/* The driver has no read mode: it normalises the integers that it can, unless told not to. */
static Status read_mode_flags(const struct cudaTextureDesc *texture,
                              const struct cudaChannelFormatDesc *format, unsigned *flags) {
    const bool normalised = texture->readMode == cudaReadModeNormalizedFloat;
    const bool reads_integers = is_integer(format) && !(normalised && can_normalise(format));
    if (reads_integers && texture->filterMode == cudaFilterModeLinear)
        return cudaErrorInvalidFilterSetting;
    if (!can_normalise(format))
        return normalised == is_always_normalised(format->f) ? cudaSuccess
                                                             : cudaErrorInvalidNormSetting;
    *flags |= normalised ? 0U : CU_TRSF_READ_AS_INTEGER;
    return cudaSuccess;
}

Status to_driver_texture(const struct cudaTextureDesc *from, const CUDA_RESOURCE_DESC *resource,
                         CUDA_TEXTURE_DESC *to) {
    struct cudaChannelFormatDesc format;
    *to = (CUDA_TEXTURE_DESC){
        .filterMode = (CUfilter_mode)from->filterMode,
        .flags =
            (from->sRGB ? CU_TRSF_SRGB : 0U) |
            (from->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0U) |
            (from->disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0U) |
            (from->seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0U),
        .maxAnisotropy = from->maxAnisotropy,
        .mipmapFilterMode = (CUfilter_mode)from->mipmapFilterMode,
        .mipmapLevelBias = from->mipmapLevelBias,
        .minMipmapLevelClamp = from->minMipmapLevelClamp,
        .maxMipmapLevelClamp = from->maxMipmapLevelClamp,
    };
    memcpy(to->addressMode, from->addressMode, sizeof to->addressMode);
    memcpy(to->borderColor, from->borderColor, sizeof to->borderColor);
    TRY(format_of(resource, &format));
    return read_mode_flags(from, &format, &to->flags);
}

Status from_driver_texture(const CUDA_TEXTURE_DESC *from, const CUDA_RESOURCE_DESC *resource,
                           struct cudaTextureDesc *to) {
    struct cudaChannelFormatDesc format;
    TRY(format_of(resource, &format));
    const bool normalised = can_normalise(&format) ? !(from->flags & CU_TRSF_READ_AS_INTEGER)
                                                   : is_always_normalised(format.f);
    *to = (struct cudaTextureDesc){
        .filterMode = (enum cudaTextureFilterMode)from->filterMode,
        .readMode = normalised ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
        .sRGB = (from->flags & CU_TRSF_SRGB) != 0,
        .normalizedCoords = (from->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0,
        .maxAnisotropy = from->maxAnisotropy,
        .mipmapFilterMode = (enum cudaTextureFilterMode)from->mipmapFilterMode,
        .mipmapLevelBias = from->mipmapLevelBias,
        .minMipmapLevelClamp = from->minMipmapLevelClamp,
        .maxMipmapLevelClamp = from->maxMipmapLevelClamp,
        .disableTrilinearOptimization = (from->flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION) != 0,
        .seamlessCubemap = (from->flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0,
    };
    memcpy(to->addressMode, from->addressMode, sizeof to->addressMode);
    memcpy(to->borderColor, from->borderColor, sizeof to->borderColor);
    return cudaSuccess;
}
