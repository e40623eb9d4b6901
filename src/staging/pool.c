#include "staging/pool.h"

#include "os/headroom.h"
#include "staging/ranges.h"

#include <sys/mman.h>

enum {
    HUGE_PAGE_SIZE = 2 << 20,
    ALL_SLOTS = (1 << MOST_SLOTS) - 1
};

Pool *pool_find(Pool *pools, int count, ContextId context) {
    for (int i = 0; i < count; i++)
        if (pools[i].context_id == context)
            return &pools[i];
    return NULL;
}

static char *map_aligned(size_t size) {
    char *mapping = mmap(NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    char *memory = mapping + (-(uintptr_t)mapping & (HUGE_PAGE_SIZE - 1));
    /* After a fork, copy-on-write could give us a new page while the device still uses the old
       one. */
    if (madvise(memory, size, MADV_DONTFORK) != 0) {
        munmap(mapping, size + HUGE_PAGE_SIZE);
        return NULL;
    }
    madvise(memory, size, MADV_HUGEPAGE);
    munmap(mapping, (size_t)(memory - mapping));
    munmap(memory + size, HUGE_PAGE_SIZE - (size_t)(memory - mapping));
    return memory;
}

static void clear_chains(Pool *pool, void (*dispose)(Chain *)) {
    for (int slot = 0; slot < MOST_SLOTS; slot++)
        chain_cache_clear(&pool->lanes[slot].chains, dispose);
}

static void lay_out_lanes(Pool *pool, CUdeviceptr on_device) {
    for (unsigned slot = 0; slot < pool->shape.slot_count; slot++) {
        Lane *lane = &pool->lanes[slot];
        const size_t words = pool->shape.size - UNIT + slot * sizeof(Progress);
        lane->pool = pool;
        lane->buffer = pool->memory + (size_t)slot * pool->shape.slot_units * UNIT;
        lane->progress = (Progress *)(pool->memory + words);
        lane->progress_on_device = on_device + words;
    }
}

/* A failure is not rolled back, since unpinning would synchronise the whole device. The next
   attempt resumes where this one stopped. */
static bool pin(Pool *pool, ContextId id) {
    CUdeviceptr on_device = 0;
    if (!pool->memory && has_headroom("", pool->shape.size, 0))
        pool->memory = map_aligned(pool->shape.size);
    if (!pool->memory || driver.cuCtxGetCurrent(&pool->context) != 0 ||
        (!is_pinned(pool->memory) &&
         driver.cuMemHostRegister(pool->memory, pool->shape.size, CU_MEMHOSTREGISTER_DEVICEMAP)) ||
        driver.cuMemHostGetDevicePointer(&on_device, pool->memory, 0) != 0 ||
        driver.cuEventCreate(&pool->probe, CU_EVENT_DISABLE_TIMING) != 0)
        return false;
    lay_out_lanes(pool, on_device);
    pool->fault = CUDA_SUCCESS;
    pool->context_id = id;
    return true;
}

bool pool_lock(Pool *pool) {
    unsigned none = 0;
    return atomic_compare_exchange_strong(&pool->taken, &none, ALL_SLOTS);
}

/* Memory that the driver no longer knows is free for reuse: the context that pinned it is gone. */
static bool is_free_for(const Pool *pool, CUcontext context) {
    return !pool->memory || is_unknown_to_driver((uintptr_t)pool->memory) ||
           (pool->context_id == 0 && pool->context == context);
}

bool pool_pin(Pool *pools, int count, PoolShape shape) {
    CUcontext context = NULL;
    ContextId id = 0;
    if (driver.cuCtxGetCurrent(&context) != 0 || driver.cuCtxGetId(NULL, &id) != 0)
        return false;
    if (pool_find(pools, count, id))
        return true;
    for (Pool *pool = pools; pool < pools + count; pool++) {
        if (!is_free_for(pool, context) || !pool_lock(pool))
            continue;
        pool->context_id = 0;
        pool->shape = shape;
        pool->graphs = 0;
        pool->device_bytes = 0;
        clear_chains(pool, chain_forget);
        const bool pinned = pin(pool, id);
        pool->taken = 0;
        return pinned;
    }
    return false;
}

/* A copy keeps its slots until it ends, so it leaves some for copies that may follow. It takes an
   even share among as many copies as recently ran at once, and at most three quarters of the free
   slots. */
static unsigned share_of(Pool *pool, unsigned free_slots) {
    const unsigned users = ++pool->users;
    const unsigned lately = pool->crowd;
    if (users > 1)
        pool->overlaps++;
    if (users > lately)
        pool->crowd = users;
    const unsigned even = pool->shape.slot_count / (users > lately ? users : lately);
    return (unsigned)smaller(even > 0 ? even : 1, (3 * free_slots + 3) / 4);
}

/* Returns a bit mask of the first run of `wanted` free slots or, if there is none, the longest
   run. */
static unsigned find_run(unsigned free_slots, unsigned wanted) {
    unsigned starts = free_slots;
    unsigned length = 1;
    for (; length < wanted && (starts & starts >> 1); length++)
        starts &= starts >> 1;
    return starts ? ((1U << length) - 1) << __builtin_ctz(starts) : 0;
}

Lane *pool_take(Pool *pool, size_t units) {
    const PoolShape shape = pool->shape;
    const unsigned every_slot = (1U << shape.slot_count) - 1;
    const unsigned overlaps = pool->overlaps;
    unsigned taken = pool->taken;
    const size_t wanted = smaller((units + shape.slot_units - 1) / shape.slot_units,
                                  share_of(pool, __builtin_popcount(every_slot & ~taken)));
    unsigned run = 0;
    do
        run = find_run(every_slot & ~taken, (unsigned)wanted);
    while (run && !atomic_compare_exchange_weak(&pool->taken, &taken, taken | run));
    if (!run) {
        pool->crowd += pool->crowd < shape.slot_count;
        pool->users--;
        return NULL;
    }
    const unsigned first = __builtin_ctz(run);
    Lane *lane = &pool->lanes[first];
    lane->slots = run;
    lane->capacity = (unsigned)smaller((size_t)__builtin_popcount(run) * shape.slot_units,
                                       shape.size / UNIT - 1 - (size_t)first * shape.slot_units);
    lane->overlaps_before = overlaps;
    return lane;
}

void pool_give(Lane *lane) {
    Pool *pool = lane->pool;
    if (lane->overlaps_before == pool->overlaps)
        pool->crowd = 1;
    pool->users--;
    pool->taken &= ~lane->slots;
}

static void unpin(void *data) {
    Pool *pool = data;
    clear_chains(pool, chain_destroy);
    if (pool->context_id != 0)
        driver.cuEventDestroy(pool->probe);
    driver.cuMemHostUnregister(pool->memory);
}

void pool_release(Pool *pool) {
    if (!pool->memory)
        return;
    if (is_pinned(pool->memory))
        run_errand(&(Errand){.run = unpin, .data = pool, .context = pool->context});
    if (!is_unknown_to_driver((uintptr_t)pool->memory))
        return;
    clear_chains(pool, chain_forget);
    munmap(pool->memory, pool->shape.size);
}
