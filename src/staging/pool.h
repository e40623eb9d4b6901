/* Pinned memory of one context, in slots. A copy owns a run of slots from before its launch to its
   end, so two copies never wait for each other's. */
#ifndef STAGING_POOL_H
#define STAGING_POOL_H

#include "staging/chain_cache.h"
#include "staging/helper.h"
#include "staging/progress.h"

enum {
    MOST_SLOTS = 16
};

/* The last unit of the memory holds the words of progress. */
typedef struct {
    size_t size;
    unsigned slot_count, slot_units;
} PoolShape;

typedef struct Pool Pool;

/* A run of slots. It belongs to whoever holds the first, and keeps that slot's graphs. */
typedef struct {
    Pool *pool;
    char *buffer;
    unsigned slots, capacity; /* a bit for each slot; the buffer's size in units */
    unsigned overlaps_before;
    Progress *progress;
    CUdeviceptr progress_on_device;
    ChainCache chains;
    Errand check, flush;
} Lane;

struct Pool {
    _Atomic ContextId context_id; /* 0 unless pinned */
    CUcontext context;
    PoolShape shape;
    char *memory;
    CUevent probe;              /* never recorded, so calls on it wait for nothing */
    _Atomic Status fault;       /* that has ended the context's work */
    unsigned graphs;            /* in all lanes; only the helper uses it */
    atomic_size_t device_bytes; /* that the driver has set aside for our graphs */
    atomic_uint taken;          /* a bit for each slot */
    atomic_uint users;
    atomic_uint overlaps; /* copies that began during another */
    atomic_uint crowd;    /* the most users since a copy last ran alone, and those turned away */
    Lane lanes[MOST_SLOTS];
};

/* Returns the pool that is pinned in this context, or NULL. */
Pool *pool_find(Pool *pools, int count, ContextId context);
/* Pins one for the current context, reusing the memory of a context that is gone. Only the helper
   calls it. */
bool pool_pin(Pool *pools, int count, PoolShape shape);
/* Takes up to a fair share of the slots for so many units. Returns NULL at once if none is free. */
Lane *pool_take(Pool *pool, size_t units);
void pool_give(Lane *lane);

/* Takes every slot for good, unless one is in use. */
bool pool_lock(Pool *pool);
/* Frees what a locked pool holds. */
void pool_release(Pool *pool);

#endif
