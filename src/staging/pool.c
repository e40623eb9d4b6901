#include "staging/pool.h"

#include "driver/ranges.h"
#include "driver/streams.h"
#include "driver/unobserved.h"
#include "os/headroom.h"
#include "os/numa.h"
#include "os/pages.h"
#include "os/prefault.h"
#include "staging/engine.h"

#include <sys/mman.h>

#define SHAPE(size, slots) {size, (size) / UNIT - RESERVED_UNITS, slots, (size) / UNIT / (slots)}
static const BufferShape RING = SHAPE(30 << 20, 16);
static const BufferShape LEAN_RING = SHAPE(6 << 20, 8);

static Pool *find(StagingDevice *device, ContextId id) {
    for (int i = 0; i < CONTEXTS_PER_DEVICE; i++)
        if (device->pools[i].context_id == id)
            return &device->pools[i];
    return NULL;
}

/* A pool that the driver does not know holds nothing, or its context has ended. */
static bool is_vacant(const Pool *pool) {
    return !pool->memory || is_unknown_to_driver((uintptr_t)pool->memory);
}

static bool take_over(Pool *pool, StagingDevice *device, CUcontext context, ContextId id) {
    if (!slots_lock(&pool->slots))
        return false;
    const bool is_free = !pool->helper.pending && is_vacant(pool);
    if (!pool->device) {
        pool->device = device;
        pool->slots.shape = settings.lean ? LEAN_RING : RING;
        helper_init(&pool->helper);
        pthread_mutex_init(&pool->chains.lock, NULL);
    }
    if (is_free) {
        pool->tested[0] = pool->tested[1] = false;
        pool->context = context;
        pool->context_id = id;
    }
    slots_unlock(&pool->slots);
    return is_free;
}

Pool *pool_for(StagingDevice *device, CUcontext context, ContextId id) {
    Pool *pool = find(device, id);
    if (pool)
        return pool;
    pthread_mutex_lock(&device->staging->lock);
    pool = find(device, id);
    for (Pool *next = device->pools; !pool && next < device->pools + CONTEXTS_PER_DEVICE; next++)
        pool = is_vacant(next) && take_over(next, device, context, id) ? next : NULL;
    pthread_mutex_unlock(&device->staging->lock);
    return pool;
}

static size_t offset_of_progress(const Pool *pool, const KeptChain *kept) {
    return pool->slots.shape.size - UNIT + (size_t)(kept - pool->chains.kept) * sizeof(Progress);
}

Progress *pool_progress(const Pool *pool, const KeptChain *kept) {
    return (Progress *)(pool->memory + offset_of_progress(pool, kept));
}

bool pool_enter(Pool *pool) {
    return !(pool->pinned_in == pool->context_id && is_vacant(pool)) &&
           bare.cuCtxSetCurrent(pool->context) == 0 && is_current_context(pool->context_id);
}

/* The pages are faulted in first, because the driver would hold its lock meanwhile. */
static Status register_buffer(Pool *pool) {
    const size_t size = pool->slots.shape.size;
    pool->device->staging->lost_nodes += chain_cache_clear(&pool->chains);
    pool->scratch = 0;
    pool->stream = NULL;
    pool->never_recorded = NULL;
    if (!pool->memory && has_headroom("", size, 0))
        pool->memory = map_for_pinning(size);
    if (!pool->memory)
        return CUDA_ERROR_OUT_OF_MEMORY;
    prefer_numa_node(pool->memory, size, pool->device->workers->numa_node);
    prefault(pool->memory, size, pool->device->workers_wanted);
    const Status status = bare.cuMemHostRegister(pool->memory, size, CU_MEMHOSTREGISTER_DEVICEMAP);
    if (status == 0)
        pool->pinned_in = pool->context_id;
    else
        madvise(pool->memory, size, MADV_DONTNEED);
    return status;
}

/* A failure is not rolled back, since freeing or unpinning would synchronise the whole device. The
   next attempt resumes where this one stopped. */
Status pool_pin(Pool *pool) {
    if (pool->pinned_in != pool->context_id)
        TRY(register_buffer(pool));
    TRY(bare.cuMemHostGetDevicePointer(&pool->on_device, pool->memory, 0));
    TRY(pool->scratch ? 0 : bare.cuMemAlloc(&pool->scratch, TEST_UNITS * UNIT + LEAD_SIZE));
    TRY(pool->stream ? 0 : bare.cuStreamCreate(&pool->stream, CU_STREAM_NON_BLOCKING));
    return pool->never_recorded
               ? 0
               : bare.cuEventCreate(&pool->never_recorded, CU_EVENT_DISABLE_TIMING);
}

KeptChain *pool_build_chain(Pool *pool, const Plan *plan) {
    KeptChain *kept = !pool->helper.closed && is_current_context(pool->context_id)
                          ? chain_cache_evict(&pool->chains, plan)
                          : NULL;
    if (!kept)
        return NULL;
    const ChainHome home = {pool->context,
                            pool->context_id,
                            pool->memory,
                            &kept->last_byte,
                            pool->on_device + offset_of_progress(pool, kept),
                            pool->scratch + (size_t)TEST_UNITS * UNIT,
                            pool->on_device + pool->slots.shape.size - UNIT - LEAD_SIZE};
    chain_destroy(kept->chain);
    kept->chain = chain_build(home, plan);
    if (kept->chain)
        return kept;
    chain_cache_give(&pool->chains, kept);
    return NULL;
}

static void unpin(Pool *pool) {
    Observed observed;
    if (begin_unobserved(&observed) != 0)
        return;
    if (bare.cuCtxPushCurrent(pool->context) == 0) {
        chain_cache_clear(&pool->chains);
        if (pool->never_recorded)
            bare.cuEventDestroy(pool->never_recorded);
        if (pool->stream)
            bare.cuStreamDestroy(pool->stream);
        bare.cuMemFree(pool->scratch);
        bare.cuMemHostUnregister(pool->memory);
        pop_context();
    }
    end_unobserved(&observed);
}

void pool_release(Pool *pool) {
    if (pool->memory && is_pinned(pool->memory))
        unpin(pool);
    if (!pool->memory || !is_vacant(pool))
        return;
    chain_cache_clear(&pool->chains);
    munmap(pool->memory, pool->slots.shape.size);
}
