/* Resources registered from any graphics API. */
#include "runtime/api/forward.h"

FORWARD(cudaGraphicsMapResources, NEEDS_CONTEXT, cuGraphicsMapResources, (int, count, unsigned int),
        (cudaGraphicsResource_t *, resources, CUgraphicsResource *), (cudaStream_t, stream))

FORWARD(cudaGraphicsUnmapResources, NEEDS_CONTEXT, cuGraphicsUnmapResources,
        (int, count, unsigned int), (cudaGraphicsResource_t *, resources, CUgraphicsResource *),
        (cudaStream_t, stream))

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned int flags) {
    LOGGED(cudaGraphicsResourceSetMapFlags, resource, flags);
    CHECK(enter_context());
    /* NVIDIA's runtime treats unknown flags as no flags. */
    flags = flags <= cudaGraphicsMapFlagsWriteDiscard ? flags : cudaGraphicsMapFlagsNone;
    return finish(driver.cuGraphicsResourceSetMapFlags((CUgraphicsResource)resource, flags));
}

FORWARD(cudaGraphicsResourceGetMappedPointer, NEEDS_CONTEXT, cuGraphicsResourceGetMappedPointer,
        (void **, memory, CUdeviceptr *), (size_t *, size),
        (cudaGraphicsResource_t, resource, CUgraphicsResource))

FORWARD(cudaGraphicsSubResourceGetMappedArray, NEEDS_CONTEXT, cuGraphicsSubResourceGetMappedArray,
        (cudaArray_t *, array, CUarray *), (cudaGraphicsResource_t, resource, CUgraphicsResource),
        (unsigned int, index), (unsigned int, level))

FORWARD(cudaGraphicsResourceGetMappedMipmappedArray, NEEDS_CONTEXT,
        cuGraphicsResourceGetMappedMipmappedArray,
        (cudaMipmappedArray_t *, mipmap, CUmipmappedArray *),
        (cudaGraphicsResource_t, resource, CUgraphicsResource))

FORWARD(cudaGraphicsUnregisterResource, NEEDS_CONTEXT, cuGraphicsUnregisterResource,
        (cudaGraphicsResource_t, resource, CUgraphicsResource))
