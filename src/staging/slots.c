#include "staging/slots.h"

#include "staging/geometry.h"

enum {
    FEWEST_IN_A_ROTATION = 3
};

static unsigned free_among(const Slots *slots, unsigned taken) {
    return ((1U << slots->shape.slot_count) - 1) & ~taken;
}

/* A copy keeps its slots until it ends, so it leaves some for copies that may follow. It takes an
   even share among as many copies as recently ran at once, and at most three quarters of the free
   slots. */
static size_t join(Slots *slots) {
    const unsigned free_slots = (unsigned)__builtin_popcount(free_among(slots, slots->taken));
    const unsigned users = ++slots->users;
    const unsigned lately = slots->crowd;
    if (users > 1)
        slots->overlaps++;
    if (users > lately)
        slots->crowd = users;
    const unsigned even = slots->shape.slot_count / (users > lately ? users : lately);
    return smaller(even > 0 ? even : 1, (3 * free_slots + 3) / 4);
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

static bool take_run(Slots *slots, size_t wanted, Share *share) {
    const BufferShape shape = slots->shape;
    unsigned taken = slots->taken;
    do
        share->slots = find_run(free_among(slots, taken), (unsigned)wanted);
    while (share->slots &&
           !atomic_compare_exchange_weak(&slots->taken, &taken, taken | share->slots));
    if (!share->slots)
        return false;
    share->first = (unsigned)__builtin_ctz(share->slots) * shape.slot_units;
    share->capacity = (unsigned)smaller((size_t)__builtin_popcount(share->slots) * shape.slot_units,
                                        shape.units - share->first);
    return true;
}

/* A device writes at half speed to memory that is in a core's own cache, as the slots of the last
   download are. So each download starts where the one before it ended. */
static bool take_next_in_rotation(Slots *slots, size_t units, Share *share) {
    const BufferShape shape = slots->shape;
    const unsigned next = slots->rotation;
    if (units > shape.units / FEWEST_IN_A_ROTATION || slots->users > 1)
        return false;
    share->capacity = (unsigned)units;
    share->first = next + units <= shape.units ? next : 0;
    share->slots = (2U << (share->first + units - 1) / shape.slot_units) -
                   (1U << share->first / shape.slot_units);
    unsigned taken = slots->taken;
    if (taken & share->slots ||
        !atomic_compare_exchange_strong(&slots->taken, &taken, taken | share->slots))
        return false;
    slots->rotation = share->first + share->capacity;
    return true;
}

Share slots_take(Slots *slots, size_t units, bool rotates) {
    Share share = {.overlaps_before = slots->overlaps};
    const size_t needed = (units + slots->shape.slot_units - 1) / slots->shape.slot_units;
    const size_t allowed = join(slots);
    if (!(rotates && take_next_in_rotation(slots, units, &share)) &&
        !take_run(slots, smaller(needed, allowed), &share)) {
        slots->crowd += slots->crowd < slots->shape.slot_count;
        slots->users--;
    }
    return share;
}

void slots_give(Slots *slots, Share share) {
    if (share.overlaps_before == slots->overlaps)
        slots->crowd = 1;
    slots->users--;
    slots->taken &= ~share.slots;
}

bool slots_lock(Slots *slots) {
    unsigned none = 0;
    return atomic_compare_exchange_strong(&slots->taken, &none, ~0U);
}

void slots_unlock(Slots *slots) {
    slots->taken = 0;
}
