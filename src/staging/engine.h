/* The staging engine's state, and the steps of a copy. */
#ifndef STAGING_ENGINE_H
#define STAGING_ENGINE_H

#include "observe/counters.h"
#include "staging/pace.h"
#include "staging/pool.h"
#include "staging/workers.h"

enum {
    CONTEXTS_PER_DEVICE = 4,
    REMEMBERED_PAGES = 256
};

/* The counter of the way that a copy goes. From any step, RING_COPIES means that it may go on. */
typedef Counter Route;

struct StagingDevice {
    Staging *staging;
    int ordinal;
    atomic_bool examined;
    _Atomic Route fitness; /* any other than RING_COPIES is why nothing is ever staged */
    CostModel model;
    /* Memory stays pinned only as long as its context lives, so each context has its own. */
    Pool pools[CONTEXTS_PER_DEVICE];
    _Atomic(Workers *) workers; /* NULL at first; those of the first device on the same NUMA node */
    atomic_int workers_wanted, workers_tried;
    Workers own_workers;
};

struct Staging {
    _Atomic uintptr_t pinned_pages[REMEMBERED_PAGES]; /* addresses that need no staging */
    Threads threads;
    pthread_mutex_t lock;     /* held to hand out a pool or workers */
    atomic_size_t lost_nodes; /* of graphs whose context ended unseen */
    int device_count;
    StagingDevice devices[];
};

static inline Pool *pool_at(Staging *staging, int index) {
    return &staging->devices[index / CONTEXTS_PER_DEVICE].pools[index % CONTEXTS_PER_DEVICE];
}

/* One copy on its way through the engine. */
typedef struct {
    Region host_region;
    Box box;
    Ordering ordering;
    Plan plan;
    Job job;

    /* The stream's context and device. */
    CUcontext context;
    ContextId context_id;
    StagingDevice *device;
    Pace pace;

    bool automatic;  /* the number of workers is not set, so the cost model decides */
    int workers;     /* that may be started */
    int most_copies; /* that may be staged at a time */
    bool dawdles;    /* see feed_open */
    Pool *pool;
    KeptChain *kept;
    bool handled; /* see Outcome */
    Status status;
} Transfer;

/* A cheap filter, for before `admit`. It fills in the outcome for a fallback. */
bool may_stage_medium_copy(Staging *staging, const Copy *copy, Outcome *fallback);
/* Describes the copy in `transfer`. */
Route admit(Staging *staging, const Copy *copy, Transfer *transfer);
Route transfer_run(Transfer *transfer);
/* Returns at once. Returns false if a limit leaves no room. */
bool set_up_begin(const Transfer *transfer);
/* Marks the device as unfit unless the bytes arrive and the launch blocks until then. */
Route self_test(Pool *pool, bool upload);
Route ring_copy(Transfer *transfer);
/* For a thread that exits from a signal handler: stops the workers of the copy that it is in, if
   any, before an exit handler frees the memory. */
void ring_abandon_own_copy(void *unused);

#endif
