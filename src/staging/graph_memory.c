#include "staging/graph_memory.h"

#include "os/clock.h"
#include "staging/ranges.h"
#include "staging/slots.h"
#include "staging/state.h"
#include "wait/pace.h"

enum {
    DEVICE_PAGE = 2 << 20,
    LEAST_FREE_MEMORY = 16 * DEVICE_PAGE, /* the same share that headroom.h allows */
    GRAPHS_IN_A_PAGE = 16,                /* at least */
    POOLS_PER_DEVICE = 2 * CONTEXTS_PER_DEVICE,
    /* A copy may be waiting for work that the allocating thread has yet to release. */
    LONGEST_WAIT_FOR_COPIES_NS = 250000000
};

static size_t free_device_memory(void) {
    size_t available = 0;
    size_t total = 0;
    driver.cuMemGetInfo(&available, &total);
    return available;
}

/* A change in free memory of any other size than a page is not ours. cuMemGetInfo can be slow, so
   it is called only when a new page may be needed. */
Chain *graph_memory_build(Lane *lane, const Plan *plan, bool kept) {
    Pool *pool = lane->pool;
    const bool grows = chain_cache_count(&lane->chains) < KEPT_CHAINS;
    const bool may_take_a_page = grows && (pool->graphs == 0 || pool->graphs >= GRAPHS_IN_A_PAGE);
    const size_t before = may_take_a_page ? free_device_memory() : 0;
    if (may_take_a_page && before < LEAST_FREE_MEMORY)
        return NULL;
    Chain *chain = kept ? chain_cache_build(&lane->chains, plan) : chain_build(plan);
    if (!kept)
        lane->spent = chain;
    pool->graphs += grows && chain && kept;
    if (may_take_a_page && before - free_device_memory() == DEVICE_PAGE)
        pool->device_bytes += DEVICE_PAGE;
    return chain;
}

static StagingDevice *current_device(Staging *staging) {
    int ordinal = 0;
    return staging && driver.cuCtxGetDevice(&ordinal) == 0 ? &staging->devices[ordinal] : NULL;
}

static Pool *pool_of(StagingDevice *device, int index) {
    return &(index % 2 ? &device->small : &device->ring)->pools[index / 2];
}

/* A pool is no longer pinned once its context has ended, and its graphs with it. */
size_t staging_device_bytes(Staging *staging) {
    StagingDevice *device = current_device(staging);
    size_t bytes = 0;
    for (int i = 0; device && i < POOLS_PER_DEVICE; i++) {
        const Pool *pool = pool_of(device, i);
        bytes += pool->device_bytes && is_pinned(pool->memory) ? pool->device_bytes : 0;
    }
    return bytes;
}

static void destroy_chains(void *pool) {
    pool_clear_chains(pool, chain_destroy);
}

static bool drop_graphs_of(Pool *pool, int64_t start) {
    if (pool->graphs == 0 || !is_pinned(pool->memory))
        return false;
    while (!slots_lock_if_idle(pool)) {
        if (now_ns() - start > LONGEST_WAIT_FOR_COPIES_NS)
            return false;
        pause_after(now_ns() - start, PACE_SLEEP);
    }
    if (is_pinned(pool->memory))
        run_errand(&(Errand){.run = destroy_chains, .data = pool, .context = pool->context});
    slots_unlock(pool);
    return true;
}

bool staging_drop_graphs(Staging *staging, size_t *free_memory) {
    StagingDevice *device = current_device(staging);
    const int64_t start = now_ns();
    bool dropped = false;
    for (int i = 0; device && i < POOLS_PER_DEVICE; i++)
        dropped |= drop_graphs_of(pool_of(device, i), start);
    *free_memory = dropped ? free_device_memory() : 0;
    return dropped;
}

/* The driver refuses some hopeless requests without freeing its pages. */
Status staging_note_retry(Staging *staging, size_t free_memory, Status status) {
    StagingDevice *device = current_device(staging);
    const bool freed = status == CUDA_SUCCESS || free_device_memory() > free_memory;
    for (int i = 0; device && freed && i < POOLS_PER_DEVICE; i++)
        if (pool_of(device, i)->graphs == 0)
            pool_of(device, i)->device_bytes = 0;
    return status;
}
