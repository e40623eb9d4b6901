#include "cli/report/standing.h"

#include "cli/report/places.h"
#include "observe/fold.h"
#include "observe/unfinished.h"
#include "os/clock.h"

#include <inttypes.h>
#include <stdlib.h>

/* The thread may move on meanwhile. A time that still stands belongs to the site that was read. */
static Thread read_thread(const Thread *entry) {
    Thread thread = *entry;
    thread.site = __atomic_load_n(&entry->site, __ATOMIC_ACQUIRE);
    thread.start_ns = __atomic_load_n(&entry->start_ns, __ATOMIC_ACQUIRE);
    thread.name[sizeof thread.name - 1] = '\0';
    return thread;
}

/* One poll is no wait: the thread has to come back for more. */
static bool is_waiting(const Thread *thread, int64_t at_ns) {
    return thread->id != 0 &&
           (thread->is_inside || (thread->polled_ns > thread->start_ns && at_ns != 0 &&
                                  at_ns - thread->polled_ns <= LONGEST_PAUSE_BETWEEN_POLLS_NS));
}

static const Thread *end_of_threads(const ProcessRecord *record) {
    return record->threads + at_most(record->thread_count, MOST_CALLERS);
}

bool has_wait_from(const ProcessRecord *record, int64_t after_ns, int64_t until_ns, int64_t now) {
    for (const Thread *entry = record->threads; entry < end_of_threads(record); entry++) {
        const Thread thread = read_thread(entry);
        if (is_waiting(&thread, now) && thread.start_ns > after_ns && thread.start_ns <= until_ns)
            return true;
    }
    return false;
}

bool has_waited(const Standing *standing, int64_t ns) {
    return standing->wait_count > 0 &&
           (!standing->at_ns || standing->at_ns - standing->waits[0].start_ns >= ns);
}

static int oldest_first(const void *one, const void *other) {
    const int64_t first = ((const Thread *)one)->start_ns;
    const int64_t second = ((const Thread *)other)->start_ns;
    return (first > second) - (first < second);
}

static uint64_t key_of_site(const ProcessRecord *record, uint32_t index, Text kernels) {
    const Site *site = site_at(record, index);
    const char *texts[] = {text_at(record, site->function), place_of(record, site),
                           text_at(record, kernels)};
    uint64_t key = 0;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        key = fold_bytes(key, texts[i], strlen(texts[i]));
    return key;
}

/* A sum, since threads and streams come in any order. */
static const char *likeness_of(const Process *process, const Standing *standing) {
    uint64_t sum = 0;
    for (size_t i = 0; i < standing->wait_count; i++)
        sum += key_of_site(process->record, standing->waits[i].site, 0);
    for (size_t i = 0; i < standing->unfinished_count; i++)
        sum += key_of_site(process->record, standing->unfinished[i].site,
                           standing->unfinished[i].kernels);
    return format("%" PRIu64 " %d", sum, process->is_running);
}

Standing standing_of(const Process *process) {
    const ProcessRecord *record = process->record;
    const Thread *end = end_of_threads(record);
    Standing standing = {.waits = new_array((size_t)(end - record->threads), sizeof(Thread))};
    const int64_t at_ns = process->is_running ? now_ns() : process->end_ns;
    for (const Thread *entry = record->threads; entry < end; entry++) {
        const Thread thread = read_thread(entry);
        if (is_waiting(&thread, at_ns))
            standing.waits[standing.wait_count++] = thread;
        else if (thread.id != 0 && thread.start_ns > standing.last_call.start_ns)
            standing.last_call = thread;
    }
    qsort(standing.waits, standing.wait_count, sizeof(Thread), oldest_first);
    /* After a fault nothing finishes, and nothing runs. */
    if (!record->fault.error)
        standing.unfinished = list_oldest_unfinished(record, false, &standing.unfinished_count);
    /* Read again, so that nothing seems to lie in the future. */
    standing.at_ns = process->is_running ? now_ns() : process->end_ns;
    standing.likeness = likeness_of(process, &standing);
    return standing;
}
