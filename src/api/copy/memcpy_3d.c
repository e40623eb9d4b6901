/* Copies of boxes, within a device and between two. */
#include "api/entry.h"
#include "convert/staged_copy.h"
#include "runtime/primary.h"

#include <string.h>

static CopySide side_at(cudaArray_const_t array, struct cudaPitchedPtr memory, struct cudaPos at) {
    return (CopySide){array != NULL, array, memory.ptr, memory.pitch,
                      memory.ysize,  at.x,  at.y,       at.z};
}

static Status copy_box(const struct cudaMemcpy3DParms *p, Ordering ordering) {
    CUDA_MEMCPY3D copy;
    Status status = cudaSuccess;
    TRY(enter_context());
    if (!p)
        return cudaErrorInvalidValue;
    if (is_empty(p->extent))
        return cudaSuccess;
    TRY(describe_copy_3d(p, &copy));
    if (stage_pitched(side_at(p->dstArray, p->dstPtr, p->dstPos),
                      side_at(p->srcArray, p->srcPtr, p->srcPos), p->extent, p->kind, ordering,
                      &status))
        return status;
    return ORDERED(ordering, cuMemcpy3D, cuMemcpy3DAsync, &copy);
}

static Status copy_box_across(const struct cudaMemcpy3DPeerParms *p, Ordering ordering) {
    CUDA_MEMCPY3D copy;
    CUDA_MEMCPY3D_PEER across; /* the same, with contexts in place of two reserved fields */
    CUcontext source = NULL;
    CUcontext destination = NULL;
    TRY(enter_context());
    if (!p)
        return cudaErrorInvalidValue;
    TRY(check_device(p->srcDevice));
    TRY(check_device(p->dstDevice));
    TRY(primary_acquire(p->srcDevice, &source));
    TRY(primary_acquire(p->dstDevice, &destination));
    if (is_empty(p->extent))
        return cudaSuccess;
    const struct cudaMemcpy3DParms within = {
        p->srcArray, p->srcPos, p->srcPtr, p->dstArray,
        p->dstPos,   p->dstPtr, p->extent, cudaMemcpyDeviceToDevice};
    TRY(describe_copy_3d(&within, &copy));
    memcpy(&across, &copy, sizeof across);
    across.srcContext = source;
    across.dstContext = destination;
    return ORDERED(ordering, cuMemcpy3DPeer, cuMemcpy3DPeerAsync, &across);
}

BLOCKING_TWINS(cudaMemcpy3D, (const struct cudaMemcpy3DParms *parameters), (parameters),
               copy_box(parameters, ordering))

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *parameters, cudaStream_t stream) {
    LOGGED(cudaMemcpy3DAsync, parameters, stream);
    return finish(copy_box(parameters, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpy3DAsync, (const struct cudaMemcpy3DParms *parameters, cudaStream_t stream),
          (parameters, stream))

BLOCKING_TWINS(cudaMemcpy3DPeer, (const struct cudaMemcpy3DPeerParms *parameters), (parameters),
               copy_box_across(parameters, ordering))

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *parameters,
                                  cudaStream_t stream) {
    LOGGED(cudaMemcpy3DPeerAsync, parameters, stream);
    return finish(copy_box_across(parameters, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpy3DPeerAsync,
          (const struct cudaMemcpy3DPeerParms *parameters, cudaStream_t stream),
          (parameters, stream))
