#include "staging/slots.h"

enum {
    ALL_SLOTS = (1 << MOST_SLOTS) - 1,
    FEWEST_IN_A_ROTATION = 3
};

typedef struct {
    char *buffer;
    unsigned slots, capacity;
} Place;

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

static bool take_share(Pool *pool, size_t wanted, Place *found) {
    const PoolShape shape = pool->shape;
    const unsigned every_slot = (1U << shape.slot_count) - 1;
    unsigned taken = pool->taken;
    do
        found->slots = find_run(every_slot & ~taken, (unsigned)wanted);
    while (found->slots &&
           !atomic_compare_exchange_weak(&pool->taken, &taken, taken | found->slots));
    if (!found->slots)
        return false;
    const size_t first = (size_t)__builtin_ctz(found->slots) * shape.slot_units;
    found->buffer = pool->memory + first * UNIT;
    found->capacity = (unsigned)smaller((size_t)__builtin_popcount(found->slots) * shape.slot_units,
                                        shape.size / UNIT - 1 - first);
    return true;
}

/* A device writes at half speed to memory that is in a core's own cache, as the slots of the last
   download are. So each download starts where the one before it ended. */
static bool take_next_in_rotation(Pool *pool, size_t units, Place *found) {
    const size_t usable = pool->shape.size / UNIT - 1;
    const size_t next = pool->rotation;
    const size_t first = next + units <= usable ? next : 0;
    if (units > usable / FEWEST_IN_A_ROTATION || pool->users > 1)
        return false;
    found->slots = (2U << (first + units - 1) / pool->shape.slot_units) -
                   (1U << first / pool->shape.slot_units);
    unsigned taken = pool->taken;
    if (taken & found->slots ||
        !atomic_compare_exchange_strong(&pool->taken, &taken, taken | found->slots))
        return false;
    pool->rotation = (unsigned)(first + units);
    found->buffer = pool->memory + first * UNIT;
    found->capacity = (unsigned)units;
    return true;
}

/* The lowest, so that a lone thread keeps finding its graphs. */
static Lane *take_lane(Pool *pool) {
    unsigned busy = pool->busy_lanes;
    while (!atomic_compare_exchange_weak(&pool->busy_lanes, &busy, busy | (busy + 1)))
        continue;
    return &pool->lanes[__builtin_ctz(~busy)];
}

Lane *slots_take(Pool *pool, size_t units, bool rotates) {
    const PoolShape shape = pool->shape;
    const unsigned overlaps = pool->overlaps;
    const size_t needed = (units + shape.slot_units - 1) / shape.slot_units;
    const unsigned share =
        share_of(pool, __builtin_popcount(((1U << shape.slot_count) - 1) & ~pool->taken));
    Place found;
    if (!(rotates && take_next_in_rotation(pool, units, &found)) &&
        !take_share(pool, smaller(needed, share), &found)) {
        pool->crowd += pool->crowd < shape.slot_count;
        pool->users--;
        return NULL;
    }
    Lane *lane = take_lane(pool);
    lane->slots = found.slots;
    lane->buffer = found.buffer;
    lane->capacity = found.capacity;
    lane->overlaps_before = overlaps;
    lane->progress->host = lane->progress->device = 0;
    return lane;
}

/* The lane goes before the slots, so that whoever gets a slot also finds a lane. */
void slots_give(Lane *lane) {
    Pool *pool = lane->pool;
    const unsigned slots = lane->slots;
    if (lane->overlaps_before == pool->overlaps)
        pool->crowd = 1;
    pool->users--;
    pool->busy_lanes &= ~(1U << (lane - pool->lanes));
    pool->taken &= ~slots;
}

bool slots_lock(Pool *pool) {
    unsigned none = 0;
    return atomic_compare_exchange_strong(&pool->taken, &none, ALL_SLOTS);
}

void slots_unlock(Pool *pool) {
    pool->taken = 0;
}
