/* Stream-ordered allocation. A pool keeps its release threshold and nothing else. */
#include "model.h"

struct CUmemPoolHandle_st {
    cuuint64_t release_threshold;
};

static struct CUmemPoolHandle_st default_pools[MAX_DEVICES];
static CUmemoryPool chosen_pools[MAX_DEVICES];

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream stream) {
    ENTER();
    TRY(resolve_stream(&stream));
    return allocate(address, size, POOLED, stream->context);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t size, CUmemoryPool pool,
                                 CUstream stream) {
    return pool ? cuMemAllocAsync(address, size, stream) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
    ENTER();
    TRY(submit(stream, (Work){.type = CU_GRAPH_NODE_TYPE_MEM_FREE}, true));
    VALID(!address || find_allocation(address));
    if (address)
        release(find_allocation(address));
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
    ENTER();
    CHECK_DEVICE(device);
    VALID(pool);
    *pool = &default_pools[device];
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
    ENTER();
    CHECK_DEVICE(device);
    VALID(pool);
    *pool = chosen_pools[device] ? chosen_pools[device] : &default_pools[device];
    return CUDA_SUCCESS;
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
    ENTER();
    CHECK_DEVICE(device);
    VALID(pool);
    chosen_pools[device] = pool;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
    ENTER();
    VALID(pool && properties && properties->allocType == CU_MEM_ALLOCATION_TYPE_PINNED);
    *pool = new_zeroed(sizeof **pool);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
    ENTER();
    VALID(pool);
    free(pool);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytes_to_keep) {
    ENTER();
    VALID(pool && bytes_to_keep <= DEVICE_MEMORY);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
    ENTER();
    VALID(pool && attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
    pool->release_threshold = *(cuuint64_t *)value;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
    ENTER();
    VALID(pool && attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD && value);
    *(cuuint64_t *)value = pool->release_threshold;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *grants, size_t count) {
    ENTER();
    VALID(pool && grants);
    for (size_t i = 0; i < count; i++) {
        NEED(grants[i].location.type == CU_MEM_LOCATION_TYPE_DEVICE, NOT_SUPPORTED);
        CHECK_DEVICE(grants[i].location.id);
    }
    return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location) {
    ENTER();
    VALID(pool && location && location->type == CU_MEM_LOCATION_TYPE_DEVICE);
    *flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    return CUDA_SUCCESS;
}
