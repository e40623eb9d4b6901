/* Resources registered from any graphics API. */
#include "api/entry.h"

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources,
                                     cudaStream_t stream) {
    LOGGED(cudaGraphicsMapResources, count, resources, stream);
    CHECK(enter_context());
    return finish(driver.cuGraphicsMapResources((unsigned int)count,
                                                (CUgraphicsResource *)resources, stream));
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources,
                                       cudaStream_t stream) {
    LOGGED(cudaGraphicsUnmapResources, count, resources, stream);
    CHECK(enter_context());
    return finish(driver.cuGraphicsUnmapResources((unsigned int)count,
                                                  (CUgraphicsResource *)resources, stream));
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned int flags) {
    LOGGED(cudaGraphicsResourceSetMapFlags, resource, flags);
    CHECK(enter_context());
    /* The vendor's runtime takes unknown flags for none. */
    flags = flags <= cudaGraphicsMapFlagsWriteDiscard ? flags : cudaGraphicsMapFlagsNone;
    return finish(driver.cuGraphicsResourceSetMapFlags((CUgraphicsResource)resource, flags));
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void **memory, size_t *size,
                                                 cudaGraphicsResource_t resource) {
    LOGGED(cudaGraphicsResourceGetMappedPointer, memory, size, resource);
    CHECK(enter_context());
    return finish(driver.cuGraphicsResourceGetMappedPointer((CUdeviceptr *)memory, size,
                                                            (CUgraphicsResource)resource));
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array,
                                                  cudaGraphicsResource_t resource,
                                                  unsigned int index, unsigned int level) {
    LOGGED(cudaGraphicsSubResourceGetMappedArray, array, resource, index, level);
    CHECK(enter_context());
    return finish(driver.cuGraphicsSubResourceGetMappedArray(
        (CUarray *)array, (CUgraphicsResource)resource, index, level));
}

cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t *mipmap,
                                                        cudaGraphicsResource_t resource) {
    LOGGED(cudaGraphicsResourceGetMappedMipmappedArray, mipmap, resource);
    CHECK(enter_context());
    return finish(driver.cuGraphicsResourceGetMappedMipmappedArray((CUmipmappedArray *)mipmap,
                                                                   (CUgraphicsResource)resource));
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
    LOGGED(cudaGraphicsUnregisterResource, resource);
    CHECK(enter_context());
    return finish(driver.cuGraphicsUnregisterResource((CUgraphicsResource)resource));
}
