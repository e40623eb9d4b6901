#include "staging/pool.h"

#include "os/headroom.h"
#include "os/numa.h"
#include "os/pages.h"
#include "staging/ranges.h"
#include "staging/slots.h"

#include <sys/mman.h>

Pool *pool_find(Pool *pools, int count, ContextId context) {
    for (int i = 0; i < count; i++)
        if (pools[i].context_id == context)
            return &pools[i];
    return NULL;
}

void pool_clear_chains(Pool *pool, void (*dispose)(Chain *)) {
    for (int slot = 0; slot < MOST_SLOTS; slot++)
        chain_cache_clear(&pool->lanes[slot].chains, dispose);
    pool->has_graphs = false;
}

static void lay_out_lanes(Pool *pool, CUdeviceptr on_device) {
    for (unsigned slot = 0; slot < pool->shape.slot_count; slot++) {
        Lane *lane = &pool->lanes[slot];
        const size_t words = pool->shape.size - UNIT + slot * sizeof(Progress);
        lane->pool = pool;
        lane->progress = (Progress *)(pool->memory + words);
        lane->progress_on_device = on_device + words;
    }
}

/* A failure is not rolled back, since unpinning would synchronise the whole device. The next
   attempt resumes where this one stopped. */
static bool pin(Pool *pool, ContextId id, int numa_node) {
    CUdeviceptr on_device = 0;
    if (!pool->memory && has_headroom("", pool->shape.size, 0))
        pool->memory = map_for_pinning(pool->shape.size);
    if (pool->memory)
        prefer_numa_node(pool->memory, pool->shape.size, numa_node);
    if (!pool->memory || driver.cuCtxGetCurrent(&pool->context) != 0 ||
        (!is_pinned(pool->memory) &&
         driver.cuMemHostRegister(pool->memory, pool->shape.size, CU_MEMHOSTREGISTER_DEVICEMAP)) ||
        driver.cuMemHostGetDevicePointer(&on_device, pool->memory, 0) != 0 ||
        driver.cuEventCreate(&pool->never_recorded, CU_EVENT_DISABLE_TIMING) != 0)
        return false;
    lay_out_lanes(pool, on_device);
    pool->context_id = id;
    return true;
}

/* Memory that the driver no longer knows is free for reuse: the context that pinned it is gone. */
static bool is_free_for(const Pool *pool, CUcontext context) {
    return !pool->memory || is_unknown_to_driver((uintptr_t)pool->memory) ||
           (pool->context_id == 0 && pool->context == context);
}

bool pool_pin(Pool *pools, int count, PoolShape shape, int numa_node) {
    CUcontext context = NULL;
    ContextId id = 0;
    if (driver.cuCtxGetCurrent(&context) != 0 || driver.cuCtxGetId(NULL, &id) != 0)
        return false;
    if (pool_find(pools, count, id))
        return true;
    for (Pool *pool = pools; pool < pools + count; pool++) {
        if (!is_free_for(pool, context) || !slots_lock(pool))
            continue;
        pool->context_id = 0;
        pool->shape = shape;
        pool->device_bytes = 0;
        pool_clear_chains(pool, chain_forget);
        const bool pinned = pin(pool, id, numa_node);
        slots_unlock(pool);
        return pinned;
    }
    return false;
}

static void unpin(void *data) {
    Pool *pool = data;
    pool_clear_chains(pool, chain_destroy);
    if (pool->context_id != 0)
        driver.cuEventDestroy(pool->never_recorded);
    driver.cuMemHostUnregister(pool->memory);
}

void pool_release(Pool *pool) {
    if (!pool->memory)
        return;
    if (is_pinned(pool->memory))
        run_unobserved(unpin, pool, pool->context);
    if (!is_unknown_to_driver((uintptr_t)pool->memory))
        return;
    pool_clear_chains(pool, chain_forget);
    munmap(pool->memory, pool->shape.size);
}
