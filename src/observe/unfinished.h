/* Reads from a record which work has not finished. The process may be adding more meanwhile. */
#ifndef OBSERVE_UNFINISHED_H
#define OBSERVE_UNFINISHED_H

#include "observe/process_record.h"

#include <string.h>

static inline bool is_unfinished(const ProcessRecord *record, const Work *work) {
    const unsigned lane = work->lane % MOST_LANES;
    const uint32_t *mark = &record->marks[work->context % MOST_CONTEXTS][lane];
    return work->number != 0 &&
           work->number >= __atomic_load_n(&record->finished_below[lane], __ATOMIC_ACQUIRE) &&
           (int32_t)((uint32_t)work->number - __atomic_load_n(mark, __ATOMIC_ACQUIRE)) >= 0;
}

static inline bool is_alike(const Work *one, const Work *other) {
    return one->site == other->site && one->kernels == other->kernels &&
           one->bytes == other->bytes && one->shared_bytes == other->shared_bytes &&
           memcmp(one->grid, other->grid, sizeof one->grid) == 0 &&
           memcmp(one->block, other->block, sizeof one->block) == 0;
}

/* Returns the oldest unfinished work of each stream, and what may be ahead of it, in an array to be
   freed, or NULL. After a fault the checkpoints lag behind for good, and only marks count. */
Work *list_oldest_unfinished(const ProcessRecord *record, bool after_fault, size_t *count);

#endif
