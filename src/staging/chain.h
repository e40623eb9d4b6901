/* The device's side of a copy, as a graph: report progress and wait for the host, copy a chunk, and
   so on. One launch queues all of it, so no other thread's work can fall inside. */
#ifndef STAGING_CHAIN_H
#define STAGING_CHAIN_H

#include "driver/driver.h"
#include "staging/geometry.h"

typedef struct {
    CUcontext context;
    Region device;
    Box box;
    bool upload;
    bool contextless; /* the device's memory is, which rules out a graph made for other memory */
    bool fed; /* the host works while the graph runs; else it takes all the bytes afterwards */
    char *buffer;
    unsigned capacity;    /* of the buffer, in units */
    CUdeviceptr progress; /* the device's address of the Progress */
} Plan;

/* A chain can serve any other copy of its shape. It has no padding, so memcmp compares two. */
typedef struct {
    size_t chunks, upload, contextless;
    /* Zero for a copy of one row. The driver cannot move one of several rows elsewhere. */
    size_t capacity;
    Region device;
    Box box;
} ChainShape;

typedef struct Chain Chain;

ChainShape shape_of_plan(const Plan *plan);
/* Needs the plan's context to be current. Returns NULL on any failure. */
Chain *chain_build(const Plan *plan);
ChainShape chain_shape(const Chain *chain);
/* After a failure the chain must not be launched until an update has succeeded. */
Status chain_update(Chain *chain, const Plan *plan);
Status chain_launch(const Chain *chain, CUstream stream);
/* A launch in progress still runs to its end. Both take NULL. */
void chain_destroy(Chain *chain);
/* For one whose context has ended, and has taken the executable graph along. */
void chain_forget(Chain *chain);

#endif
