/* Allocating and freeing in a stream's order. */
#include "api/forward.h"
#include "cache/cache.h"

HOT_FORWARD_WITH_PTSZ(cudaMallocAsync, cudaMallocAsync_ptsz, MAY_NEED_CONTEXT, cuMemAllocAsync,
                      (void **, memory, CUdeviceptr *), (size_t, size), (cudaStream_t, stream))

HOT_FORWARD_WITH_PTSZ(cudaMallocFromPoolAsync, cudaMallocFromPoolAsync_ptsz, MAY_NEED_CONTEXT,
                      cuMemAllocFromPoolAsync, (void **, memory, CUdeviceptr *), (size_t, size),
                      (cudaMemPool_t, pool), (cudaStream_t, stream))

DEFINE_WITH_PTSZ(cudaFreeAsync, cudaFreeAsync_ptsz, (void *, memory), (cudaStream_t, stream)) {
    CHECK(runtime_init());
    REQUIRE(!cache_holds(memory));
    cache_disown(memory);
    RETURN_WITH(MAY_NEED_CONTEXT, driver.cuMemFreeAsync((CUdeviceptr)memory, stream));
}
