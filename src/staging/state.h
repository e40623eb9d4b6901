/* The engine's state, which its own files share. */
#ifndef STAGING_STATE_H
#define STAGING_STATE_H

#include "staging/backoff.h"
#include "staging/payback.h"
#include "staging/pool.h"
#include "staging/staging.h"
#include "staging/workers.h"

enum {
    CONTEXTS_PER_DEVICE = 4,
    REMEMBERED_PAGES = 256
};

/* The ring, or small downloads. Pinning dies with its context, so each context has its own pool. */
typedef struct {
    Payback traffic;
    Pool pools[CONTEXTS_PER_DEVICE];
} Path;

typedef struct {
    atomic_int coherent; /* 0 until asked, then 1 for yes or -1 for no */
    Helper helper;
    Path ring, small;
} StagingDevice;

struct Staging {
    atomic_int preparing; /* copies that have needed the helper and are not launched yet */
    _Atomic int64_t hold_until_ns;
    WorkerSettings settings;
    _Atomic uintptr_t pinned_pages[REMEMBERED_PAGES]; /* destinations that need no staging */
    Threads threads;
    Backoff crowding;            /* of the ring, while its workers get no CPU */
    atomic_size_t unhelped_size; /* of the last copy that they did not help with */
    Backoff coldness;            /* of small downloads, while their destinations are not cached */
    Backoff new_graphs;          /* of pitched copies, while each needs a graph built */
    atomic_bool skipped_last;    /* the last small download that might have been staged */
    Workers workers;
    int device_count;
    StagingDevice devices[];
};

#endif
