/* 1D copies. */
#include "runtime/api/forward.h"
#include "runtime/convert/copy_request.h"

static Status copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                   Ordering ordering) {
    TRY(enter_context());
    return size ? copy_bytes(to, from, size, kind, ordering) : cudaSuccess;
}

DEFINE_BLOCKING_AND_ASYNC(cudaMemcpy, cudaMemcpy_ptds, cudaMemcpyAsync, cudaMemcpyAsync_ptsz,
                          copy(to, from, size, kind, ordering), (void *, to), (const void *, from),
                          (size_t, size), (enum cudaMemcpyKind, kind))

FORWARD_WITH_PTSZ(cudaMemcpyWithAttributesAsync, cudaMemcpyWithAttributesAsync_ptsz, NEEDS_CONTEXT,
                  cuMemcpyWithAttributesAsync_v13020, (void *, to), (const void *, from),
                  (size_t, size), (struct cudaMemcpyAttributes *, attributes),
                  (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaMemcpy3DWithAttributesAsync, cudaMemcpy3DWithAttributesAsync_ptsz,
                  NEEDS_CONTEXT, cuMemcpy3DWithAttributesAsync_v13020,
                  (struct cudaMemcpy3DBatchOp *, copy), (unsigned long long, flags),
                  (cudaStream_t, stream))
