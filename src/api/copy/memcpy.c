/* Copies of one run of bytes. */
#include "api/entry.h"
#include "convert/copy_request.h"

static Status copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                   Ordering ordering) {
    TRY(enter_context());
    return size ? copy_bytes(to, from, size, kind, ordering) : cudaSuccess;
}

BLOCKING_TWINS(cudaMemcpy, (void *to, const void *from, size_t size, enum cudaMemcpyKind kind),
               (to, from, size, kind), copy(to, from, size, kind, ordering))

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    LOGGED(cudaMemcpyAsync, to, from, size, kind, stream);
    return finish(copy(to, from, size, kind, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpyAsync,
          (void *to, const void *from, size_t size, enum cudaMemcpyKind kind, cudaStream_t stream),
          (to, from, size, kind, stream))
