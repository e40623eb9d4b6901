/* Batches of copies. */
#include "runtime/api/forward.h"

FORWARD(cudaMemcpyBatchAsync, NEEDS_CONTEXT, cuMemcpyBatchAsync_v13000,
        (void *const *, destinations, CUdeviceptr *), (const void *const *, sources, CUdeviceptr *),
        (const size_t *, sizes, size_t *), (size_t, count),
        (struct cudaMemcpyAttributes *, attributes, CUmemcpyAttributes *),
        (size_t *, attribute_starts), (size_t, attribute_count), (cudaStream_t, stream))

FORWARD(cudaMemcpy3DBatchAsync, NEEDS_CONTEXT, cuMemcpy3DBatchAsync_v13000, (size_t, count),
        (struct cudaMemcpy3DBatchOp *, copies, CUDA_MEMCPY3D_BATCH_OP *),
        (unsigned long long, flags), (cudaStream_t, stream))

/* A batch rejects stream 0 whichever stream that means, so the variants have nothing to change. */
#define ALIAS(name, function) __typeof__(function)(name) __attribute__((alias(#function)))
ALIAS(cudaMemcpyBatchAsync_ptsz, cudaMemcpyBatchAsync);
ALIAS(cudaMemcpy3DBatchAsync_ptsz, cudaMemcpy3DBatchAsync);
