/* The program's pageable memory, as one side of a copy through the ring. */
#ifndef STAGING_HOST_SIDE_H
#define STAGING_HOST_SIDE_H

#include "os/memory_view.h"
#include "staging/geometry.h"

#include <stdbool.h>

typedef struct {
    Region region;
    Box box;       /* one row if there are no gaps here or in the buffer */
    Region staged; /* how the box lies among the bytes that pass through the buffer, from 0 */
    size_t size;   /* of those */
    bool is_source;
    bool faults;          /* its pages seem not to be in the page tables yet */
    unsigned piece_units; /* the most that one thread should take at a time */
    MemoryView view;      /* of the calling thread */
} HostSide;

HostSide describe_host_side(Region region, Box box, Region staged, bool is_source);
/* Moves the staged bytes from `offset` on into the staging memory, or out of it. `in_crowd` says
   that many threads are doing so. */
void stage_bytes(const HostSide *host, size_t offset, char *staging, size_t size, bool in_crowd);

#endif
