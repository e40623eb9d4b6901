/* Advice about managed memory, with a device's number for the location, and batches of copies,
   which report the index of a copy that failed. */
#include "runtime/api/forward.h"

FORWARD(cudaMemAdvise, NEEDS_CONTEXT, cuMemAdvise_v8000, (const void *, memory, CUdeviceptr),
        (size_t, size), (enum cudaMemoryAdvise, advice, CUmem_advise), (int, device))

FORWARD_WITH_PTSZ(cudaMemPrefetchAsync, cudaMemPrefetchAsync_ptsz, NEEDS_CONTEXT,
                  cuMemPrefetchAsync_v8000, (const void *, memory, CUdeviceptr), (size_t, size),
                  (int, device), (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaMemcpyBatchAsync, cudaMemcpyBatchAsync_ptsz, NEEDS_CONTEXT,
                  cuMemcpyBatchAsync_v12080, (void **, destinations, CUdeviceptr *),
                  (void **, sources, CUdeviceptr *), (size_t *, sizes), (size_t, count),
                  (struct cudaMemcpyAttributes *, attributes, CUmemcpyAttributes *),
                  (size_t *, attribute_starts), (size_t, attribute_count), (size_t *, failed),
                  (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaMemcpy3DBatchAsync, cudaMemcpy3DBatchAsync_ptsz, NEEDS_CONTEXT,
                  cuMemcpy3DBatchAsync_v12080, (size_t, count),
                  (struct cudaMemcpy3DBatchOp *, copies, CUDA_MEMCPY3D_BATCH_OP *),
                  (size_t *, failed), (unsigned long long, flags), (cudaStream_t, stream))
