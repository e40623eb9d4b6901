/* 3D copies, within a device and between two. */
#include "runtime/api/variants.h"
#include "runtime/convert/copy_descriptor.h"
#include "runtime/primary.h"

#include <string.h>

static Status copy_box(const struct cudaMemcpy3DParms *p, Ordering ordering) {
    CUDA_MEMCPY3D copy;
    TRY(enter_context());
    if (!p)
        return cudaErrorInvalidValue;
    if (is_empty(p->extent))
        return cudaSuccess;
    TRY(describe_copy_3d(p, &copy));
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

DEFINE_BLOCKING_AND_ASYNC(cudaMemcpy3D, cudaMemcpy3D_ptds, cudaMemcpy3DAsync,
                          cudaMemcpy3DAsync_ptsz, copy_box(parameters, ordering),
                          (const struct cudaMemcpy3DParms *, parameters))

DEFINE_BLOCKING_AND_ASYNC(cudaMemcpy3DPeer, cudaMemcpy3DPeer_ptds, cudaMemcpy3DPeerAsync,
                          cudaMemcpy3DPeerAsync_ptsz, copy_box_across(parameters, ordering),
                          (const struct cudaMemcpy3DPeerParms *, parameters))
