/* Batches of copies, which name the copy that failed. */
#include "api/entry.h"

cudaError_t cudaMemcpyBatchAsync(void **destinations, void **sources, size_t *sizes, size_t count,
                                 struct cudaMemcpyAttributes *attributes, size_t *attribute_starts,
                                 size_t attribute_count, size_t *failed, cudaStream_t stream) {
    LOGGED(cudaMemcpyBatchAsync, destinations, sources, sizes, count, attributes, attribute_starts,
           attribute_count, failed, stream);
    CHECK(enter_context());
    return finish(driver.cuMemcpyBatchAsync_v12080(
        (CUdeviceptr *)destinations, (CUdeviceptr *)sources, sizes, count,
        (CUmemcpyAttributes *)attributes, attribute_starts, attribute_count, failed, stream));
}
PTSZ_TWIN(cudaMemcpyBatchAsync,
          (void **destinations, void **sources, size_t *sizes, size_t count,
           struct cudaMemcpyAttributes *attributes, size_t *attribute_starts,
           size_t attribute_count, size_t *failed, cudaStream_t stream),
          (destinations, sources, sizes, count, attributes, attribute_starts, attribute_count,
           failed, stream))

cudaError_t cudaMemcpy3DBatchAsync(size_t count, struct cudaMemcpy3DBatchOp *copies, size_t *failed,
                                   unsigned long long flags, cudaStream_t stream) {
    LOGGED(cudaMemcpy3DBatchAsync, count, copies, failed, flags, stream);
    CHECK(enter_context());
    return finish(driver.cuMemcpy3DBatchAsync_v12080(count, (CUDA_MEMCPY3D_BATCH_OP *)copies,
                                                     failed, flags, stream));
}
PTSZ_TWIN(cudaMemcpy3DBatchAsync,
          (size_t count, struct cudaMemcpy3DBatchOp *copies, size_t *failed,
           unsigned long long flags, cudaStream_t stream),
          (count, copies, failed, flags, stream))
