/* Batches of copies. */
#include "api/entry.h"

/* A batch refuses stream 0 whichever stream that means. */
#define UNCHANGED_TWIN(name) __typeof__(name) name##_ptsz __attribute__((alias(#name)))

cudaError_t cudaMemcpyBatchAsync(void *const *destinations, const void *const *sources,
                                 const size_t *sizes, size_t count,
                                 struct cudaMemcpyAttributes *attributes, size_t *attribute_starts,
                                 size_t attribute_count, cudaStream_t stream) {
    LOGGED(cudaMemcpyBatchAsync, destinations, sources, sizes, count, attributes, attribute_starts,
           attribute_count, stream);
    CHECK(enter_context());
    return finish(driver.cuMemcpyBatchAsync_v13000(
        (CUdeviceptr *)destinations, (CUdeviceptr *)sources, (size_t *)sizes, count,
        (CUmemcpyAttributes *)attributes, attribute_starts, attribute_count, stream));
}
UNCHANGED_TWIN(cudaMemcpyBatchAsync);

cudaError_t cudaMemcpy3DBatchAsync(size_t count, struct cudaMemcpy3DBatchOp *copies,
                                   unsigned long long flags, cudaStream_t stream) {
    LOGGED(cudaMemcpy3DBatchAsync, count, copies, flags, stream);
    CHECK(enter_context());
    return finish(
        driver.cuMemcpy3DBatchAsync_v13000(count, (CUDA_MEMCPY3D_BATCH_OP *)copies, flags, stream));
}
UNCHANGED_TWIN(cudaMemcpy3DBatchAsync);
