/* One context's pinned staging buffer. slots.h shares it among copies. */
#ifndef STAGING_POOL_H
#define STAGING_POOL_H

#include "staging/chain_cache.h"
#include "staging/helper.h"
#include "staging/progress.h"

enum {
    MOST_SLOTS = 16
};

/* The last UNIT of the buffer holds the Progress structs. */
typedef struct {
    size_t size;
    unsigned slot_count, slot_units;
} PoolShape;

typedef struct Pool Pool;

/* What one copy uses: a run of slots, progress words, and the graphs of the lane's earlier
   copies. */
typedef struct {
    Pool *pool;
    char *buffer;
    unsigned slots, capacity; /* bit mask of the slots; size of the buffer in UNITs */
    unsigned overlaps_before;
    Progress *progress;
    CUdeviceptr progress_on_device;
    ChainCache chains;
    char last_byte; /* see chain.h */
    /* While `build` is pending, these and `chains` are the helper thread's. */
    Plan plan;
    Chain *built;
    Errand build;
} Lane;

struct Pool {
    _Atomic ContextId context_id; /* 0 unless pinned */
    CUcontext context;
    PoolShape shape;
    char *memory;
    CUevent never_recorded;
    atomic_bool has_graphs;
    atomic_size_t device_bytes; /* device memory that the driver reserved for our graphs */
    atomic_uint taken;          /* bit mask of the slots in use */
    atomic_uint busy_lanes;     /* bit mask */
    atomic_uint rotation;       /* the UNIT after the last download that rotated */
    atomic_uint users;
    atomic_uint overlaps; /* copies that began while another was running */
    atomic_uint crowd;    /* peak users since a copy last ran alone, plus copies refused */
    Lane lanes[MOST_SLOTS];
};

/* Returns the pool that is pinned in this context, or NULL. */
Pool *pool_find(Pool *pools, int count, ContextId context);
/* Pins a pool for the current context, reusing the memory of a destroyed context if there is one.
   Only the helper thread calls this. */
bool pool_pin(Pool *pools, int count, PoolShape shape, int numa_node);
/* The pool must be locked. */
void pool_clear_chains(Pool *pool, void (*dispose)(Chain *));
/* Frees a locked pool's resources. */
void pool_release(Pool *pool);

#endif
