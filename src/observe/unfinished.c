#include "observe/unfinished.h"

#include <stdlib.h>

static int by_stream_and_age(const void *one, const void *other) {
    const Work *first = one;
    const Work *second = other;
    if (first->stream != second->stream)
        return first->stream < second->stream ? -1 : 1;
    return (first->number > second->number) - (first->number < second->number);
}

/* A slot is reused only once its work has finished, which the mark then shows. */
static size_t copy_unfinished(const ProcessRecord *record, size_t slots, Work *list) {
    size_t count = 0;
    for (const Work *slot = record->work; slot < record->work + slots; slot++) {
        const uint64_t number = __atomic_load_n(&slot->number, __ATOMIC_ACQUIRE);
        list[count] = *slot;
        list[count].number = number;
        count += is_unfinished(record, &list[count]) &&
                 __atomic_load_n(&slot->number, __ATOMIC_ACQUIRE) == number;
    }
    return count;
}

Work *list_oldest_unfinished(const ProcessRecord *record, bool after_fault, size_t *count) {
    const uint64_t last = record->work_count;
    const size_t slots = last < WORK_SLOTS ? last + 1 : WORK_SLOTS;
    Work *list = last > 0 ? malloc(slots * sizeof *list) : NULL;
    const size_t all = list ? copy_unfinished(record, slots, list) : 0;
    bool is_kept = false;
    if (all > 0)
        qsort(list, all, sizeof *list, by_stream_and_age);
    *count = 0;
    for (size_t i = 0; i < all; i++) {
        const bool is_oldest = i == 0 || list[i].stream != list[*count - 1].stream;
        is_kept = is_oldest ||
                  (is_kept && (after_fault ? !list[i].follows_a_mark : list[i].may_be_first));
        if (is_oldest || (is_kept && !is_alike(&list[i], &list[*count - 1])))
            list[(*count)++] = list[i];
    }
    return list;
}
