/* The steps of one staged copy: get a lane and a graph, launch it, and wait for it to finish. */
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
    int ordinal;
    StagingDevice *device;
    Pace pace;

    Pool *pool;
    Lane *lane;
    Chain *chain;
    bool holds_others; /* other API calls wait for this copy's launch */
    bool was_set_up;   /* it had to wait for pinning, threads or a new graph */
    int64_t check_ns;  /* time without progress at which to check for a fault next */
    bool checked;
    bool left; /* an upload whose graph finishes after the call */
} Transfer;

static inline bool has_foreign_memory(const Transfer *transfer) {
    return transfer->owner != 0 && transfer->owner != transfer->context_id;
}

static inline bool is_blocking_download(const Transfer *transfer) {
    return transfer->ordering.blocking && !transfer->upload;
}

/* Fills in the stream's context. Returns ROUTE_UNCOUNTED if the device side can be staged, or the
   reason for falling back. */
Route transfer_locate(Transfer *transfer);
/* Like transfer_locate, but uses the current context and checks no range. For a copy made by one
   blocking driver call, which validates its own arguments. */
Route transfer_use_current_context(Transfer *transfer);
/* Fills in the context's pool for this path. Pins it and starts threads if needed. */
bool transfer_set_up(Transfer *transfer, Path *path, PoolShape shape, int workers);
/* Reuses or builds a graph for the transfer's lane. See Plan for `fed`. */
bool transfer_prepare(Transfer *transfer, bool fed);
/* If it fails, nothing was queued. */
Status transfer_launch(Transfer *transfer);
/* Using the legacy stream during a capture invalidates that capture, as the driver's copy would.
   The copy must then fail too, whereas a fallback could succeed once the capture has ended. */
static inline bool has_hit_a_capture(Status status) {
    return status == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
}
/* Call while the copy is making no progress. Returns the error that aborted the graph, if any. */
Status transfer_check(Transfer *transfer, int64_t stalled_ns);
/* Must be called for every transfer, however far it got. */
void transfer_end(Transfer *transfer);

#endif
