#include "staging/graph_memory.h"

#include "os/clock.h"
#include "staging/ranges.h"
#include "staging/slots.h"
#include "staging/state.h"
#include "wait/pace.h"

enum {
    DEVICE_PAGE = 2 << 20,
    LEAST_FREE_MEMORY = 16 * DEVICE_PAGE, /* the same share that headroom.h allows */
    /* Beyond about 32 graphs, the driver takes a page that it never frees. */
    MOST_GRAPHS = 30,
    /* The rest are for lanes that lack a graph for each direction. */
    MOST_SPARE_GRAPHS = 16,
    DIRECTIONS = 2,
    /* A copy may be waiting for work that the allocating thread has yet to release. */
    LONGEST_WAIT_FOR_COPIES_NS = 250000000
};

static size_t free_device_memory(void) {
    size_t available = 0;
    size_t total = 0;
    driver.cuMemGetInfo(&available, &total);
    return available;
}

static bool may_keep_another(const Lane *lane) {
    const unsigned kept = lane->chains.count;
    unsigned total = 0;
    for (int slot = 0; slot < MOST_SLOTS; slot++)
        total += lane->pool->lanes[slot].chains.count;
    return kept < KEPT_CHAINS && total < (kept < DIRECTIONS ? MOST_GRAPHS : MOST_SPARE_GRAPHS);
}

bool graph_memory_has_room(const Lane *lane) {
    return lane->chains.count > 0 || may_keep_another(lane);
}

/* The driver has two kinds of page, so a larger change in free memory is not ours. cuMemGetInfo can
   be slow, so it is not called for a graph that replaces another. */
Chain *graph_memory_build(Lane *lane) {
    Pool *pool = lane->pool;
    const unsigned kept = lane->chains.count;
    const bool grows = kept == 0 || may_keep_another(lane);
    const size_t before = grows ? free_device_memory() : 0;
    if (grows && before < LEAST_FREE_MEMORY)
        return NULL;
    Chain *chain = chain_cache_build(&lane->chains, &lane->plan, kept + grows);
    const size_t taken = grows ? before - free_device_memory() : 0;
    if (taken == DEVICE_PAGE || taken == 2 * (size_t)DEVICE_PAGE)
        pool->device_bytes += taken;
    pool->has_graphs = true;
    return chain;
}

static StagingDevice *current_device(Staging *staging) {
    int ordinal = 0;
    return staging && driver.cuCtxGetDevice(&ordinal) == 0 ? &staging->devices[ordinal] : NULL;
}

/* A pool is no longer pinned once its context has ended, and its graphs with it. */
size_t staging_device_bytes(Staging *staging) {
    StagingDevice *device = current_device(staging);
    size_t bytes = 0;
    for (int i = 0; device && i < CONTEXTS_PER_DEVICE; i++) {
        const Pool *pool = &device->pools[i];
        bytes += pool->device_bytes && is_pinned(pool->memory) ? pool->device_bytes : 0;
    }
    return bytes;
}

static void destroy_chains(void *pool) {
    pool_clear_chains(pool, chain_destroy);
}

static bool drop_graphs_of(Pool *pool, int64_t start) {
    if (!pool->has_graphs || !is_pinned(pool->memory))
        return false;
    while (!slots_lock(pool)) {
        if (now_ns() - start > LONGEST_WAIT_FOR_COPIES_NS)
            return false;
        pause_after(now_ns() - start, PACE_SLEEP);
    }
    bool can_drop = is_pinned(pool->memory);
    for (int slot = 0; slot < MOST_SLOTS; slot++)
        can_drop &= !pool->lanes[slot].build.pending;
    if (can_drop)
        run_unobserved(destroy_chains, pool, pool->context);
    slots_unlock(pool);
    return can_drop;
}

bool staging_drop_graphs(Staging *staging, size_t *free_memory) {
    StagingDevice *device = current_device(staging);
    const int64_t start = now_ns();
    bool dropped = false;
    /* The copy that the helper thread builds a graph for can fall back to the driver. */
    if (device && pthread_equal(device->helper.thread, pthread_self()))
        return false;
    for (int i = 0; device && i < CONTEXTS_PER_DEVICE; i++)
        dropped |= drop_graphs_of(&device->pools[i], start);
    *free_memory = dropped ? free_device_memory() : 0;
    return dropped;
}

/* The driver refuses some hopeless requests without freeing its pages. */
Status staging_note_retry(Staging *staging, size_t free_memory, Status status) {
    StagingDevice *device = current_device(staging);
    const bool freed = status == CUDA_SUCCESS || free_device_memory() > free_memory;
    for (int i = 0; device && freed && i < CONTEXTS_PER_DEVICE; i++)
        if (!device->pools[i].has_graphs)
            device->pools[i].device_bytes = 0;
    return status;
}
