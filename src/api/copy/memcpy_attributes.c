/* Single copies that carry attributes. */
#include "api/entry.h"

cudaError_t cudaMemcpyWithAttributesAsync(void *to, const void *from, size_t size,
                                          struct cudaMemcpyAttributes *attributes,
                                          cudaStream_t stream) {
    LOGGED(cudaMemcpyWithAttributesAsync, to, from, size, attributes, stream);
    CHECK(enter_context());
    return finish(driver.cuMemcpyWithAttributesAsync_v13020(to, from, size, attributes, stream));
}
PTSZ_TWIN(cudaMemcpyWithAttributesAsync,
          (void *to, const void *from, size_t size, struct cudaMemcpyAttributes *attributes,
           cudaStream_t stream),
          (to, from, size, attributes, stream))

cudaError_t cudaMemcpy3DWithAttributesAsync(struct cudaMemcpy3DBatchOp *copy,
                                            unsigned long long flags, cudaStream_t stream) {
    LOGGED(cudaMemcpy3DWithAttributesAsync, copy, flags, stream);
    CHECK(enter_context());
    return finish(driver.cuMemcpy3DWithAttributesAsync_v13020(copy, flags, stream));
}
PTSZ_TWIN(cudaMemcpy3DWithAttributesAsync,
          (struct cudaMemcpy3DBatchOp * copy, unsigned long long flags, cudaStream_t stream),
          (copy, flags, stream))
