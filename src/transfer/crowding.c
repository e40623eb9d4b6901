#include "transfer/crowding.h"

#include <stdatomic.h>

enum {
    LARGEST_SKIPPED = 128 << 20,
    /* The CPUs may be busy for a moment only, which a much longer copy outlasts. */
    LIKE_SIZE_FACTOR = 4,
    MOST_DOUBLINGS = 4,
    FEWEST_SKIPS = 8
};

/* Threads may race on these, which only shifts the next try. */
static atomic_int unhelped_in_a_row, skips_left;
static atomic_size_t unhelped_size;

void note_ring_copy(size_t size, size_t moved_by_caller) {
    if (moved_by_caller <= size - size / 4) {
        unhelped_in_a_row = skips_left = 0;
        return;
    }
    unhelped_size = size;
    /* One such copy may be chance. */
    const int before = unhelped_in_a_row;
    if (before > 0)
        skips_left = FEWEST_SKIPS << (before - 1);
    if (before <= MOST_DOUBLINGS)
        unhelped_in_a_row = before + 1;
}

bool skip_for_crowding(size_t size) {
    if (skips_left <= 0 || size > LARGEST_SKIPPED || size / LIKE_SIZE_FACTOR > unhelped_size)
        return false;
    skips_left--;
    return true;
}
