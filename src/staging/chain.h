/* A chain is the device side of a staged copy, as a linear CUDA graph: report progress and wait for
   the host, copy a chunk, and repeat. It ends by downloading one byte to pageable memory. That
   makes the driver treat its launch like a pageable copy: the launch returns when the graph has
   ended, and holds back the same calls of other threads until then. */
#ifndef STAGING_CHAIN_H
#define STAGING_CHAIN_H

#include "driver/driver.h"
#include "staging/geometry.h"

typedef struct {
    CUcontext context;
    Region device;
    Box box;
    bool upload;
    ContextId owner; /* of the device memory; 0 for pool or VMM memory */
    char *buffer;
    unsigned capacity;    /* of the buffer, in UNITs */
    CUdeviceptr progress; /* device address of the Progress struct */
    char *last_byte;      /* pageable; the same for all of a lane's plans */
} Plan;

/* A chain can be reused for any copy of the same shape. No padding, so memcmp can compare two. */
typedef struct {
    size_t chunks, upload;
    ContextId owner; /* a graph cannot be updated from a context's memory to a pool's */
    /* These are zero for a one-row copy. The driver cannot retarget a multi-row copy node, so such
       a chain is tied to its addresses and layout. */
    const char *buffer;
    size_t capacity;
    Region device;
    Box box;
} ChainShape;

typedef struct Chain Chain;

ChainShape shape_of_plan(const Plan *plan);
/* The plan's context must be current. Returns NULL on failure. */
Chain *chain_build(const Plan *plan);
ChainShape chain_shape(const Chain *chain);
/* After a failure the chain must not be launched until an update has succeeded. */
Status chain_update(Chain *chain, const Plan *plan);
Status chain_launch(const Chain *chain, CUstream stream);
/* This and chain_forget accept NULL. */
void chain_destroy(Chain *chain);
/* Frees a chain whose context was destroyed, and its executable graph with it. */
void chain_forget(Chain *chain);

#endif
