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

typedef struct {
    Staging *staging;
    int ordinal;
    atomic_int coherent;       /* uses the host's page tables: 1 yes, -1 no, 0 not yet queried */
    atomic_bool returns_early; /* a launch has returned before its graph ended */
    Payback traffic;
    /* Memory stays pinned only as long as its context lives, so each context has its own. */
    Pool pools[CONTEXTS_PER_DEVICE];
    Helper helper;
    Errand set_up;
    atomic_int workers_to_start; /* by `set_up` */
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
    atomic_bool starved;         /* the last large copy got no help */
    Backoff new_graphs;          /* for pitched copies, while each needs a new graph */
    CopyRun run;
    Backoff runs; /* for medium copies, while staging them fails or gets no help */
    pthread_mutex_t workers_lock;
    int device_count;
    StagingDevice devices[];
};

#endif
