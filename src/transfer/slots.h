/* The ring's memory, which the copies in progress share evenly. */
#ifndef TRANSFER_SLOTS_H
#define TRANSFER_SLOTS_H

#include "transfer/pinned_pool.h"

#include <stdint.h>

/* 30 MiB, which leaves 2 for small downloads. */
enum {
    SLOT_COUNT = 16,
    SLOT_SIZE = 1920 << 10
};

/* A bit for each slot. */
typedef unsigned SlotSet;

extern PinnedPool slots;

static inline int first_of(SlotSet set) {
    return __builtin_ctz(set);
}

/* Gives a first slot, or NO_BUFFER if none came free in time. A copy that has one must keep one to
   its end, so that it never waits for another copy, whose stream may be blocked on this thread. */
int slots_join(int64_t patience_ns);
void slots_leave(SlotSet held);
/* How many slots a copy may hold now. */
int slots_share(void);

#endif
