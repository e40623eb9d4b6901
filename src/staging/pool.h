/* What staging keeps in one context: the pinned staging buffer, graphs, and a helper thread. */
#ifndef STAGING_POOL_H
#define STAGING_POOL_H

#include "staging/chain_cache.h"
#include "staging/helper.h"
#include "staging/progress.h"
#include "staging/slots.h"

/* After its slots, the buffer has two areas for the self-test, the source of the leads, and a UNIT
 * of Progress structs. */
enum {
    TEST_UNITS = 3,
    RESERVED_UNITS = 2 * TEST_UNITS + LEAD_SIZE / UNIT + 1
};

typedef struct StagingDevice StagingDevice;

typedef struct {
    StagingDevice *device; /* NULL until its first use */
    _Atomic(CUcontext) context;
    _Atomic ContextId context_id;
    atomic_bool tested[2]; /* for downloads and uploads; copies use nothing below until then */
    atomic_bool failed;    /* the helper's last attempt */
    Slots slots;
    Helper helper;

    char *_Atomic memory;
    ContextId pinned_in; /* the context of the handles below */
    CUdeviceptr on_device, scratch;
    CUstream stream;
    CUevent never_recorded;
    ChainCache chains;
} Pool;

static inline bool pool_is_in_use(const Pool *pool) {
    return pool->tested[0] || pool->tested[1];
}

/* Returns the context's pool, which need not be pinned, or NULL if other contexts have them all. */
Pool *pool_for(StagingDevice *device, CUcontext context, ContextId id);
Progress *pool_progress(const Pool *pool, const KeptChain *kept);

/* The next three are for the helper thread. This one makes the context current, if it still lives.
 */
bool pool_enter(Pool *pool);
Status pool_pin(Pool *pool);
/* Returns the new chain as taken, or NULL. */
KeptChain *pool_build_chain(Pool *pool, const Plan *plan);

/* The slots must be locked, and the helper gone. */
void pool_release(Pool *pool);

#endif
