#include "transfer/slots.h"

#include "transfer/pace.h"

PinnedPool slots = PINNED_POOL(SLOT_COUNT, SLOT_SIZE);

/* Counts those that wait too, which is what makes the others give slots up. */
static atomic_int sharers;

int slots_join(int64_t patience_ns) {
    const int64_t start = now_ns();
    sharers++;
    for (int64_t waited = 0; waited < patience_ns; waited = now_ns() - start) {
        const int slot = pool_take(&slots);
        if (slot != NO_BUFFER)
            return slot;
        pause_after(waited, PACE_SLEEP);
    }
    sharers--;
    return NO_BUFFER;
}

void slots_leave(SlotSet held) {
    for (; held; held &= held - 1)
        pool_give(&slots, first_of(held));
    sharers--;
}

int slots_share(void) {
    const int share = SLOT_COUNT / sharers;
    return share > 0 ? share : 1;
}
