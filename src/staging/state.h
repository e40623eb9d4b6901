/* State shared by the files of the staging engine. */
#ifndef STAGING_STATE_H
#define STAGING_STATE_H

#include "staging/backoff.h"
#include "staging/copy_run.h"
#include "staging/launch_gate.h"
#include "staging/payback.h"
#include "staging/pool.h"
#include "staging/staging.h"
#include "staging/workers.h"

enum {
    CONTEXTS_PER_DEVICE = 4,
    REMEMBERED_PAGES = 256
};

/* The state of one path: large copies or small downloads. Memory stays pinned only as long as its
   context lives, so each context has its own pool. */
typedef struct {
    Payback traffic;
    Pool pools[CONTEXTS_PER_DEVICE];
} Path;

typedef struct {
    atomic_int coherent; /* uses the host's page tables: 1 yes, -1 no, 0 not yet queried */
    Helper helper;
    Path ring, small;
    _Atomic(Workers *) workers; /* NULL at first; those of the first device on the same NUMA node */
    Workers own_workers;
} StagingDevice;

struct Staging {
    LaunchGate gate;
    WorkerSettings settings;
    _Atomic uintptr_t pinned_pages[REMEMBERED_PAGES]; /* addresses that need no staging */
    Threads threads;
    Backoff crowding;            /* for large copies, while the workers get no CPU */
    atomic_size_t unhelped_size; /* size of the last copy that the workers did not help with */
    Backoff coldness;            /* for small downloads, while destinations are not cached */
    Backoff new_graphs;          /* for pitched copies, while each needs a new graph */
    atomic_bool skipped_last;    /* the last eligible small download fell back to the driver */
    CopyRun run;
    Backoff runs; /* for medium copies, while staging them fails or gets no help */
    pthread_mutex_t workers_lock;
    int device_count;
    StagingDevice devices[];
};

#endif
