/* 1D copies. */
#include "api/variants.h"
#include "convert/copy_request.h"

static Status copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                   Ordering ordering) {
    TRY(enter_context());
    return size ? copy_bytes(to, from, size, kind, ordering) : cudaSuccess;
}

DEFINE_BLOCKING_AND_ASYNC(cudaMemcpy, cudaMemcpy_ptds, cudaMemcpyAsync, cudaMemcpyAsync_ptsz,
                          copy(to, from, size, kind, ordering), (void *, to), (const void *, from),
                          (size_t, size), (enum cudaMemcpyKind, kind))
