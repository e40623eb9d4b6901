/* Stream-ordered allocation, and the pools behind it. */
#include "api/entry.h"
#include "cache/cache.h"

cudaError_t cudaMallocAsync(void **memory, size_t size, cudaStream_t stream) {
    LOGGED(cudaMallocAsync, memory, size, stream);
    RETURN_BINDING_IF_NEEDED(driver.cuMemAllocAsync((CUdeviceptr *)memory, size, stream));
}
PTSZ_TWIN(cudaMallocAsync, (void **memory, size_t size, cudaStream_t stream),
          (memory, size, stream))

cudaError_t cudaMallocFromPoolAsync(void **memory, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
    LOGGED(cudaMallocFromPoolAsync, memory, size, pool, stream);
    RETURN_BINDING_IF_NEEDED(
        driver.cuMemAllocFromPoolAsync((CUdeviceptr *)memory, size, pool, stream));
}
PTSZ_TWIN(cudaMallocFromPoolAsync,
          (void **memory, size_t size, cudaMemPool_t pool, cudaStream_t stream),
          (memory, size, pool, stream))

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream) {
    LOGGED(cudaFreeAsync, memory, stream);
    CHECK(runtime_init());
    REQUIRE(!cache_holds(memory));
    cache_disown(memory);
    RETURN_BINDING_IF_NEEDED(driver.cuMemFreeAsync((CUdeviceptr)memory, stream));
}
PTSZ_TWIN(cudaFreeAsync, (void *memory, cudaStream_t stream), (memory, stream))

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
    LOGGED(cudaDeviceGetDefaultMemPool, pool, device);
    RETURN_BINDING_IF_NEEDED(driver.cuDeviceGetDefaultMemPool(pool, device));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
    LOGGED(cudaDeviceGetMemPool, pool, device);
    RETURN_BINDING_IF_NEEDED(driver.cuDeviceGetMemPool(pool, device));
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    LOGGED(cudaDeviceSetMemPool, device, pool);
    RETURN_BINDING_IF_NEEDED(driver.cuDeviceSetMemPool(device, pool));
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties) {
    LOGGED(cudaMemPoolCreate, pool, properties);
    RETURN_BINDING_IF_NEEDED(driver.cuMemPoolCreate(pool, (const CUmemPoolProps *)properties));
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    LOGGED(cudaMemPoolDestroy, pool);
    RETURN_BINDING_IF_NEEDED(driver.cuMemPoolDestroy(pool));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) {
    LOGGED(cudaMemPoolTrimTo, pool, bytes_to_keep);
    RETURN_BINDING_IF_NEEDED(driver.cuMemPoolTrimTo(pool, bytes_to_keep));
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                    void *value) {
    LOGGED(cudaMemPoolGetAttribute, pool, attribute, value);
    RETURN_BINDING_IF_NEEDED(
        driver.cuMemPoolGetAttribute(pool, (CUmemPool_attribute)attribute, value));
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                    void *value) {
    LOGGED(cudaMemPoolSetAttribute, pool, attribute, value);
    RETURN_BINDING_IF_NEEDED(
        driver.cuMemPoolSetAttribute(pool, (CUmemPool_attribute)attribute, value));
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *grants,
                                 size_t count) {
    LOGGED(cudaMemPoolSetAccess, pool, grants, count);
    /* The driver refuses a null list even when it is empty. */
    static const CUmemAccessDesc NO_GRANTS;
    const CUmemAccessDesc *list = count ? (const CUmemAccessDesc *)grants : &NO_GRANTS;
    CHECK(runtime_init());
    REQUIRE(list);
    CHECK(count > LARGEST_BLOCK ? cudaErrorMemoryAllocation : cudaSuccess);
    RETURN_BINDING_IF_NEEDED(driver.cuMemPoolSetAccess(pool, list, count));
}

cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 struct cudaMemLocation *location) {
    LOGGED(cudaMemPoolGetAccess, flags, pool, location);
    CHECK(runtime_init());
    REQUIRE(flags);
    RETURN_BINDING_IF_NEEDED(
        driver.cuMemPoolGetAccess((CUmemAccess_flags *)flags, pool, (CUmemLocation *)location));
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *pool, struct cudaMemLocation *location,
                                     enum cudaMemAllocationType type) {
    LOGGED(cudaMemGetDefaultMemPool, pool, location, type);
    RETURN_BINDING_IF_NEEDED(
        driver.cuMemGetDefaultMemPool(pool, (CUmemLocation *)location, (CUmemAllocationType)type));
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t *pool, struct cudaMemLocation *location,
                              enum cudaMemAllocationType type) {
    LOGGED(cudaMemGetMemPool, pool, location, type);
    RETURN_BINDING_IF_NEEDED(
        driver.cuMemGetMemPool(pool, (CUmemLocation *)location, (CUmemAllocationType)type));
}

cudaError_t cudaMemSetMemPool(struct cudaMemLocation *location, enum cudaMemAllocationType type,
                              cudaMemPool_t pool) {
    LOGGED(cudaMemSetMemPool, location, type, pool);
    RETURN_BINDING_IF_NEEDED(
        driver.cuMemSetMemPool((CUmemLocation *)location, (CUmemAllocationType)type, pool));
}

cudaError_t cudaMemPoolExportToShareableHandle(void *handle, cudaMemPool_t pool,
                                               enum cudaMemAllocationHandleType type,
                                               unsigned int flags) {
    LOGGED(cudaMemPoolExportToShareableHandle, handle, pool, type, flags);
    RETURN_BINDING_IF_NEEDED(driver.cuMemPoolExportToShareableHandle(
        handle, pool, (CUmemAllocationHandleType)type, (unsigned long long)flags));
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *handle,
                                                 enum cudaMemAllocationHandleType type,
                                                 unsigned int flags) {
    LOGGED(cudaMemPoolImportFromShareableHandle, pool, handle, type, flags);
    RETURN_BINDING_IF_NEEDED(driver.cuMemPoolImportFromShareableHandle(
        pool, handle, (CUmemAllocationHandleType)type, (unsigned long long)flags));
}

cudaError_t cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData *exported, void *memory) {
    LOGGED(cudaMemPoolExportPointer, exported, memory);
    RETURN_BINDING_IF_NEEDED(
        driver.cuMemPoolExportPointer((CUmemPoolPtrExportData *)exported, (CUdeviceptr)memory));
}

cudaError_t cudaMemPoolImportPointer(void **memory, cudaMemPool_t pool,
                                     struct cudaMemPoolPtrExportData *exported) {
    LOGGED(cudaMemPoolImportPointer, memory, pool, exported);
    RETURN_BINDING_IF_NEEDED(driver.cuMemPoolImportPointer((CUdeviceptr *)memory, pool,
                                                           (CUmemPoolPtrExportData *)exported));
}
