#include "os/prefault.h"

#include "os/headroom.h"
#include "os/pages.h"
#include "os/threads.h"

#include <stdatomic.h>
#include <sys/sysinfo.h>

enum {
    /* More threads are slower, because they contend for the kernel's locks. */
    MOST_HELPERS = 3,
    PIECES_FOR_EACH_THREAD = 4
};

typedef struct {
    uintptr_t start;
    size_t size, piece;
    atomic_size_t claimed;
} Job;

static void *fault_pieces(void *data) {
    Job *job = data;
    for (size_t at = 0; (at = atomic_fetch_add(&job->claimed, job->piece)) < job->size;)
        populate(job->start + at, job->size - at < job->piece ? job->size - at : job->piece, true);
    return NULL;
}

bool may_prefault(size_t size) {
    struct sysinfo machine = {0};
    return sysinfo(&machine) == 0 && size / machine.mem_unit <= machine.totalram / 4 &&
           has_headroom("", size / 8, MOST_HELPERS);
}

/* Threads are made for the occasion, so they inherit the caller's priority, CPUs, NUMA policy and
   protection keys. */
bool prefault(char *start, size_t size, int most_helpers) {
    const size_t share = size / (MOST_HELPERS + 1) / PIECES_FOR_EACH_THREAD;
    Job job = {(uintptr_t)start, size, (share / PAGE_TABLE_SPAN + 1) * PAGE_TABLE_SPAN, 0};
    pthread_t helpers[MOST_HELPERS];
    sigset_t previous;
    int count = 0;
    block_signals(&previous);
    while (count < most_helpers && count < MOST_HELPERS &&
           pthread_create(&helpers[count], NULL, fault_pieces, &job) == 0)
        count++;
    if (count > 0)
        fault_pieces(&job);
    for (int i = 0; i < count; i++)
        pthread_join(helpers[i], NULL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return count > 0;
}
