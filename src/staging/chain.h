/* A chain is the device side of a staged copy, as a linear CUDA graph: report progress and wait for
   the host, copy a chunk, and repeat. It ends by downloading one byte to pageable memory. That
   makes the driver treat its launch like a pageable copy: the launch returns when the graph has
   ended, and holds back the same calls of other threads until then. */
#ifndef STAGING_CHAIN_H
#define STAGING_CHAIN_H

#include "driver/ranges.h"
#include "staging/geometry.h"

enum {
    LEAD_SIZE = 64 << 10 /* The driver sends a smaller upload through the queue of kernels. */
};

typedef struct {
    Region device;
    Box box;
    size_t first, capacity; /* its part of the staging buffer, in UNITs */
    size_t chunks;
    bool upload;
    bool wraps; /* it reuses its part of the buffer, so each side waits for the other */
    MemoryKind memory;
} Plan;

typedef struct {
    CUcontext context;
    ContextId context_id;
    char *buffer, *last_byte; /* pinned; pageable */
    CUdeviceptr progress;
    CUdeviceptr lead_to, lead_from; /* LEAD_SIZE spare bytes of device and of pinned memory */
} ChainHome;

typedef struct Chain Chain;

/* Returns the value for the plan's `chunks`. One-row chains come only in some lengths: 1, 2, 3, 4,
   6, 8, 12, 16, 18, 20 and so on. */
size_t chunks_for(const Plan *plan);
/* Returns how many more chunks than the plan needs a chain has that was `built` for another, or
   SIZE_MAX if it cannot serve the plan. */
size_t spare_chunks(const Plan *built, const Plan *plan);

/* The context must be current. Returns NULL on failure. */
Chain *chain_build(ChainHome home, const Plan *plan);
const Plan *chain_plan(const Chain *chain);
/* Each launch needs this first. After a failure the chain fits no plan. */
Status chain_update(Chain *chain, const Plan *plan);
Status chain_launch(const Chain *chain, CUstream stream);
/* Accepts NULL. Unless its context is current and alive, the executable graph is left to the
   driver, which would crash on it and never frees its host memory. Returns how many nodes are lost
   so. */
size_t chain_destroy(Chain *chain);

#endif
