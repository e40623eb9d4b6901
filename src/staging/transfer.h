/* The steps before a staged copy's launch: find its context, its staging buffer and a graph. */
#ifndef STAGING_TRANSFER_H
#define STAGING_TRANSFER_H

#include "staging/state.h"
#include "wait/pace.h"

enum {
    PAYS_FOR_A_GRAPH = 16 << 20 /* a copy that gains even if its graph must be built first */
};

typedef struct {
    Staging *staging;
    Region host_region, device_region;
    Box box;
    Box device_box; /* what the device copies: `box`, or one row that includes its gaps */
    bool upload;
    ContextId owner; /* see Plan */
    Ordering ordering;

    /* The stream's context and device. */
    CUcontext context;
    ContextId context_id;
    StagingDevice *device;
    Pace pace;

    Pool *pool;
    Lane *lane;
    bool holds_others; /* other API calls wait for this copy's launch */
    bool was_set_up;   /* it had to wait for pinning, threads or a new graph */
} Transfer;

/* Fills in the stream's context. Returns ROUTE_UNCOUNTED if the device side can be staged, or the
   reason for falling back. */
Route transfer_locate(Transfer *transfer);
/* The next two return ROUTE_RING, or the reason for falling back. */
/* Fills in the context's pool. Pins it and starts threads if needed. */
Route transfer_set_up(Transfer *transfer, int workers);
/* Reuses or builds a graph for the transfer's lane. */
Route transfer_prepare(Transfer *transfer);
/* Must be called for every transfer, however far it got. */
void transfer_end(Transfer *transfer);

#endif
