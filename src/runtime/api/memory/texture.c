/* Texture and surface objects. */
#include "runtime/api/forward.h"
#include "runtime/convert/texture_description.h"

#include <string.h>

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling,
                                    const struct cudaResourceViewDesc *view) {
    LOGGED(cudaCreateTextureObject, texture, resource, sampling, view);
    CUDA_RESOURCE_DESC driver_resource;
    CUDA_TEXTURE_DESC driver_sampling;
    CUDA_RESOURCE_VIEW_DESC driver_view = {0};
    CHECK(enter_context());
    CHECK(to_driver_resource(resource, &driver_resource));
    CHECK(sampling ? to_driver_texture(sampling, &driver_resource, &driver_sampling)
                   : cudaErrorInvalidResourceHandle);
    if (view)
        COPY_UP_TO_RESERVED(driver_view, view);
    return finish(driver.cuTexObjectCreate(texture, &driver_resource, &driver_sampling,
                                           view ? &driver_view : NULL));
}

FORWARD(cudaDestroyTextureObject, NEEDS_CONTEXT, cuTexObjectDestroy, (cudaTextureObject_t, texture))

cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaTextureObject_t texture) {
    LOGGED(cudaGetTextureObjectResourceDesc, resource, texture);
    CUDA_RESOURCE_DESC found = {0};
    CHECK(enter_context());
    REQUIRE(resource);
    CHECK(driver.cuTexObjectGetResourceDesc(&found, texture));
    return finish(from_driver_resource(&found, resource));
}

cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *sampling,
                                            cudaTextureObject_t texture) {
    LOGGED(cudaGetTextureObjectTextureDesc, sampling, texture);
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC found = {0}; /* The driver leaves out the border's colour. */
    CHECK(enter_context());
    CHECK(sampling ? cudaSuccess : cudaErrorInvalidResourceHandle);
    CHECK(driver.cuTexObjectGetResourceDesc(&resource, texture));
    CHECK(driver.cuTexObjectGetTextureDesc(&found, texture));
    return finish(from_driver_texture(&found, &resource, sampling));
}

cudaError_t cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc *view,
                                                 cudaTextureObject_t texture) {
    LOGGED(cudaGetTextureObjectResourceViewDesc, view, texture);
    CUDA_RESOURCE_VIEW_DESC found = {0};
    CHECK(enter_context());
    CHECK(driver.cuTexObjectGetResourceViewDesc(&found, texture));
    if (view)
        memcpy(view, &found, sizeof *view);
    return cudaSuccess;
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const struct cudaResourceDesc *resource) {
    LOGGED(cudaCreateSurfaceObject, surface, resource);
    CUDA_RESOURCE_DESC driver_resource;
    CHECK(enter_context());
    REQUIRE(surface);
    CHECK(to_driver_resource(resource, &driver_resource));
    return finish(driver.cuSurfObjectCreate(surface, &driver_resource));
}

FORWARD(cudaDestroySurfaceObject, NEEDS_CONTEXT, cuSurfObjectDestroy,
        (cudaSurfaceObject_t, surface))

cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface) {
    LOGGED(cudaGetSurfaceObjectResourceDesc, resource, surface);
    CUDA_RESOURCE_DESC found = {0};
    CHECK(enter_context());
    CHECK(resource ? cudaSuccess : cudaErrorInvalidDevice); /* as NVIDIA's runtime returns */
    CHECK(driver.cuSurfObjectGetResourceDesc(&found, surface));
    return finish(from_driver_resource(&found, resource));
}
