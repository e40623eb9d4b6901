/* Reads from a record which work has not finished. The process may be adding more meanwhile. */
#ifndef OBSERVE_UNFINISHED_H
#define OBSERVE_UNFINISHED_H

#include "observe/process_record.h"

#include <stddef.h>

static inline bool is_unfinished(const ProcessRecord *record, const Work *work) {
    const uint32_t *mark = &record->marks[work->context % MOST_CONTEXTS][work->number % WORK_SLOTS];
    return work->number != 0 && __atomic_load_n(mark, __ATOMIC_ACQUIRE) != (uint32_t)work->number;
}

/* Returns the oldest unfinished work of each stream, in an array to be freed, or NULL. If two
   threads queued into one stream at once, it has both. */
Work *list_oldest_unfinished(const ProcessRecord *record, size_t *count);

#endif
