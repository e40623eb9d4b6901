/* Stream-ordered allocation. A pool keeps its release threshold, who may reach it, and what it has
   reserved, until a trim. */
#include "model.h"

static struct CUmemPoolHandle_st default_pools[MAX_DEVICES];
static CUmemoryPool chosen_pools[MAX_DEVICES];

static CUmemoryPool default_pool(int device) {
    default_pools[device].device = device;
    return &default_pools[device];
}

static size_t needed_by(CUmemoryPool pool) {
    const size_t step = 32 << 20;
    return (used_in(pool) + step - 1) / step * step;
}

static CUresult allocate_in(CUmemoryPool pool, CUdeviceptr *address, size_t size, CUstream stream) {
    TRY(resolve_stream(&stream));
    TRY(allocate(address, size, POOLED, stream->context));
    Allocation *memory = find_allocation(*address);
    memory->pool = pool ? pool : default_pool(stream->context->device);
    memory->device = memory->pool->device;
    if (memory->pool->reserved < needed_by(memory->pool))
        memory->pool->reserved = needed_by(memory->pool);
    return CUDA_SUCCESS;
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream stream) {
    ENTER();
    return allocate_in(NULL, address, size, stream);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t size, CUmemoryPool pool,
                                 CUstream stream) {
    ENTER();
    VALID(pool);
    return allocate_in(pool, address, size, stream);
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
    *pool = default_pool(device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
    ENTER();
    CHECK_DEVICE(device);
    VALID(pool);
    *pool = chosen_pools[device] ? chosen_pools[device] : default_pool(device);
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
    (*pool)->device = properties->location.id;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
    ENTER();
    VALID(pool);
    /* Its allocations may outlive it. */
    if (used_in(pool) == 0)
        free(pool);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytes_to_keep) {
    ENTER();
    VALID(pool && bytes_to_keep <= DEVICE_MEMORY);
    if (bytes_to_keep == 0)
        pool->reserved = needed_by(pool);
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
    VALID(pool && value);
    if (attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT ||
        attribute == CU_MEMPOOL_ATTR_USED_MEM_CURRENT) {
        *(cuuint64_t *)value =
            attribute == CU_MEMPOOL_ATTR_USED_MEM_CURRENT ? used_in(pool) : pool->reserved;
        return CUDA_SUCCESS;
    }
    VALID(attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
    *(cuuint64_t *)value = pool->release_threshold;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *grants, size_t count) {
    ENTER();
    VALID(pool && grants);
    return grant(&pool->reachers, pool->device, grants, count);
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location) {
    ENTER();
    VALID(pool && location && location->type == CU_MEM_LOCATION_TYPE_DEVICE);
    *flags = location->id == pool->device || pool->reachers >> location->id & 1
                 ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                 : CU_MEM_ACCESS_FLAGS_PROT_NONE;
    return CUDA_SUCCESS;
}
