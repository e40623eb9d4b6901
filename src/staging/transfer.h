/* One copy on its way: getting a lane and a graph, launching, and following it to its end. */
#ifndef STAGING_TRANSFER_H
#define STAGING_TRANSFER_H

#include "staging/state.h"
#include "wait/pace.h"

typedef struct {
    Staging *staging;
    Region host_region, device_region;
    Box box;
    Box device_box; /* what the device moves: the box, or one row from its first byte to its last */
    bool upload;
    bool contextless; /* the device's memory is */
    Ordering ordering;

    /* Of the stream. */
    CUcontext context;
    ContextId context_id;
    int ordinal;
    StagingDevice *device;
    Pace pace;

    Lane *lane;
    Chain *chain;
    bool holds_others; /* it is counted in the engine's `preparing` */
    int64_t check_ns;  /* how long it may go without progress before the next check for a fault */
    bool checked;
} Transfer;

/* Fills in the stream's context. Returns ROUTE_UNCOUNTED if the device's side can be staged, or
   else the reason why not. */
Route transfer_locate(Transfer *transfer);
/* The same for a copy that one blocking driver call will make and judge. It checks no range. */
Route transfer_use_current_context(Transfer *transfer);
/* Returns the context's pool on this path, pinning it and starting threads if need be, or NULL. */
Pool *transfer_set_up(Transfer *transfer, Path *path, PoolShape shape, int workers);
/* Readies a graph for the transfer's lane. `fed` is as in Plan. */
bool transfer_prepare(Transfer *transfer, bool fed);
/* If it fails, nothing was queued. */
bool transfer_launch(Transfer *transfer);
/* Call it while there is no progress. Returns the error that has ended the graph, if any. */
Status transfer_check(Transfer *transfer, int64_t stalled_ns);
/* Call it before the driver call that queues the copy, which may block for long. */
void transfer_shorten_hold(const Transfer *transfer);
/* Has what earlier kernels printed written out, as a blocking copy does, and waits for that. */
void transfer_begin_flush(const Transfer *transfer);
void transfer_end_flush(const Transfer *transfer);
/* Every transfer ends with this, however far it got. */
void transfer_end(Transfer *transfer);

#endif
