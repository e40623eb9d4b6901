/* Texture and surface objects keep their descriptions, and nothing can sample them. */
#include "model.h"

#include <stddef.h>

typedef struct {
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC sampling;
    CUDA_RESOURCE_VIEW_DESC view;
} Texture;

static bool is_array(const CUDA_RESOURCE_DESC *resource) {
    return resource->resType <= CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
}

static bool can_sample(const CUDA_RESOURCE_DESC *resource, unsigned flags) {
    /* The linear and pitched forms keep their format in the same place. */
    const CUarray_format plain = resource->res.linear.format;
    if (!is_array(resource))
        return plain <= CU_AD_FORMAT_UNORM_INT_101010_2;
    CUarray array = resource->resType == CU_RESOURCE_TYPE_ARRAY
                        ? resource->res.array.hArray
                        : level_of(resource->res.mipmap.hMipmappedArray, 0);
    const CUarray_format format = array->shape.Format;
    const bool needs_srgb =
        format == CU_AD_FORMAT_BC1_UNORM_SRGB || format == CU_AD_FORMAT_BC2_UNORM_SRGB ||
        format == CU_AD_FORMAT_BC3_UNORM_SRGB || format == CU_AD_FORMAT_BC7_UNORM_SRGB;
    return (!needs_srgb || flags & CU_TRSF_SRGB) &&
           (!(flags & CU_TRSF_SEAMLESS_CUBEMAP) || array->shape.Flags & CUDA_ARRAY3D_CUBEMAP);
}

static unsigned long long keep(Texture texture) {
    return (uintptr_t)memcpy(new_zeroed(sizeof texture), &texture, sizeof texture);
}

CUresult cuTexObjectCreate(CUtexObject *object, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view) {
    ENTER_CONTEXT();
    VALID(object && resource->flags == 0 && can_sample(resource, sampling->flags));
    VALID(!view || (view->format != CU_RES_VIEW_FORMAT_NONE && view->reserved[0] == 0));
    *object = keep((Texture){*resource, *sampling, view ? *view : (CUDA_RESOURCE_VIEW_DESC){0}});
    return CUDA_SUCCESS;
}

CUresult cuSurfObjectCreate(CUsurfObject *object, const CUDA_RESOURCE_DESC *resource) {
    ENTER_CONTEXT();
    VALID(resource->resType == CU_RESOURCE_TYPE_ARRAY);
    *object = keep((Texture){.resource = *resource});
    return CUDA_SUCCESS;
}

#define GETTER(function, output_type, field)                           \
    CUresult function(output_type output, unsigned long long object) { \
        ENTER_CONTEXT();                                               \
        VALID(object);                                                 \
        *output = ((Texture *)object)->field;                          \
        return CUDA_SUCCESS;                                           \
    }

GETTER(cuTexObjectGetResourceDesc, CUDA_RESOURCE_DESC *, resource)
GETTER(cuTexObjectGetResourceViewDesc, CUDA_RESOURCE_VIEW_DESC *, view)
GETTER(cuSurfObjectGetResourceDesc, CUDA_RESOURCE_DESC *, resource)

/* The driver leaves the border's colour as it finds it. */
CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *output, CUtexObject object) {
    ENTER_CONTEXT();
    VALID(object);
    memcpy(output, &((Texture *)object)->sampling, offsetof(CUDA_TEXTURE_DESC, borderColor));
    return CUDA_SUCCESS;
}
