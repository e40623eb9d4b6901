/* Memory pools, and allocating and freeing in a stream's order. */
#include "runtime/api/forward.h"
#include "runtime/cache/cache.h"

FORWARD(cudaDeviceGetDefaultMemPool, MAY_NEED_CONTEXT, cuDeviceGetDefaultMemPool,
        (cudaMemPool_t *, pool), (int, device))

FORWARD(cudaDeviceGetMemPool, MAY_NEED_CONTEXT, cuDeviceGetMemPool, (cudaMemPool_t *, pool),
        (int, device))

FORWARD(cudaDeviceSetMemPool, MAY_NEED_CONTEXT, cuDeviceSetMemPool, (int, device),
        (cudaMemPool_t, pool))

FORWARD(cudaMemPoolCreate, MAY_NEED_CONTEXT, cuMemPoolCreate, (cudaMemPool_t *, pool),
        (const struct cudaMemPoolProps *, properties, const CUmemPoolProps *))

FORWARD(cudaMemPoolDestroy, MAY_NEED_CONTEXT, cuMemPoolDestroy, (cudaMemPool_t, pool))

FORWARD(cudaMemPoolTrimTo, MAY_NEED_CONTEXT, cuMemPoolTrimTo, (cudaMemPool_t, pool),
        (size_t, bytes_to_keep))

FORWARD(cudaMemPoolGetAttribute, MAY_NEED_CONTEXT, cuMemPoolGetAttribute, (cudaMemPool_t, pool),
        (enum cudaMemPoolAttr, attribute, CUmemPool_attribute), (void *, value))

FORWARD(cudaMemPoolSetAttribute, MAY_NEED_CONTEXT, cuMemPoolSetAttribute, (cudaMemPool_t, pool),
        (enum cudaMemPoolAttr, attribute, CUmemPool_attribute), (void *, value))

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *grants,
                                 size_t count) {
    LOGGED(cudaMemPoolSetAccess, pool, grants, count);
    /* The driver refuses a null list even when it is empty. */
    static const CUmemAccessDesc NO_GRANTS;
    const CUmemAccessDesc *list = count ? (const CUmemAccessDesc *)grants : &NO_GRANTS;
    CHECK(runtime_init());
    REQUIRE(list);
    CHECK(count > LARGEST_BLOCK ? cudaErrorMemoryAllocation : cudaSuccess);
    RETURN_WITH(MAY_NEED_CONTEXT, driver.cuMemPoolSetAccess(pool, list, count));
}

cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 struct cudaMemLocation *location) {
    LOGGED(cudaMemPoolGetAccess, flags, pool, location);
    CHECK(runtime_init());
    REQUIRE(flags);
    RETURN_WITH(MAY_NEED_CONTEXT, driver.cuMemPoolGetAccess((CUmemAccess_flags *)flags, pool,
                                                            (CUmemLocation *)location));
}

FORWARD(cudaMemGetDefaultMemPool, MAY_NEED_CONTEXT, cuMemGetDefaultMemPool, (cudaMemPool_t *, pool),
        (struct cudaMemLocation *, location, CUmemLocation *),
        (enum cudaMemAllocationType, type, CUmemAllocationType))

FORWARD(cudaMemGetMemPool, MAY_NEED_CONTEXT, cuMemGetMemPool, (cudaMemPool_t *, pool),
        (struct cudaMemLocation *, location, CUmemLocation *),
        (enum cudaMemAllocationType, type, CUmemAllocationType))

FORWARD(cudaMemSetMemPool, MAY_NEED_CONTEXT, cuMemSetMemPool,
        (struct cudaMemLocation *, location, CUmemLocation *),
        (enum cudaMemAllocationType, type, CUmemAllocationType), (cudaMemPool_t, pool))

FORWARD(cudaMemPoolExportToShareableHandle, MAY_NEED_CONTEXT, cuMemPoolExportToShareableHandle,
        (void *, handle), (cudaMemPool_t, pool),
        (enum cudaMemAllocationHandleType, type, CUmemAllocationHandleType),
        (unsigned int, flags, unsigned long long))

FORWARD(cudaMemPoolImportFromShareableHandle, MAY_NEED_CONTEXT, cuMemPoolImportFromShareableHandle,
        (cudaMemPool_t *, pool), (void *, handle),
        (enum cudaMemAllocationHandleType, type, CUmemAllocationHandleType),
        (unsigned int, flags, unsigned long long))

FORWARD(cudaMemPoolExportPointer, MAY_NEED_CONTEXT, cuMemPoolExportPointer,
        (struct cudaMemPoolPtrExportData *, exported, CUmemPoolPtrExportData *),
        (void *, memory, CUdeviceptr))

FORWARD(cudaMemPoolImportPointer, MAY_NEED_CONTEXT, cuMemPoolImportPointer,
        (void **, memory, CUdeviceptr *), (cudaMemPool_t, pool),
        (struct cudaMemPoolPtrExportData *, exported, CUmemPoolPtrExportData *))

FORWARD_WITH_PTSZ(cudaMallocAsync, cudaMallocAsync_ptsz, MAY_NEED_CONTEXT, cuMemAllocAsync,
                  (void **, memory, CUdeviceptr *), (size_t, size), (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaMallocFromPoolAsync, cudaMallocFromPoolAsync_ptsz, MAY_NEED_CONTEXT,
                  cuMemAllocFromPoolAsync, (void **, memory, CUdeviceptr *), (size_t, size),
                  (cudaMemPool_t, pool), (cudaStream_t, stream))

DEFINE_WITH_PTSZ(cudaFreeAsync, cudaFreeAsync_ptsz, (void *, memory), (cudaStream_t, stream)) {
    CHECK(runtime_init());
    REQUIRE(!cache_holds(memory));
    cache_disown(memory);
    RETURN_WITH(MAY_NEED_CONTEXT, driver.cuMemFreeAsync((CUdeviceptr)memory, stream));
}
