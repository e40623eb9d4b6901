/* The pageable host memory of a staged copy. */
#ifndef STAGING_HOST_SIDE_H
#define STAGING_HOST_SIDE_H

#include "os/memory_view.h"
#include "staging/geometry.h"

#include <stdbool.h>

typedef struct {
    Region region;
    Box box;       /* one row if neither this memory nor the staging buffer has gaps */
    Region staged; /* layout of the box in the staged bytes, starting at 0 */
    size_t size;   /* number of staged bytes, gaps included */
    bool is_source;
    bool faults;          /* the pages appear not to be faulted in yet */
    unsigned piece_units; /* the most that one thread should take at a time */
    MemoryView view;      /* of the calling thread */
} HostSide;

HostSide describe_host_side(Region region, Box box, Region staged, bool is_source);
/* Fills in `faults` and `piece_units`. It may fault a page in. */
void probe_host_side(HostSide *host);
/* Copies `size` staged bytes, starting at `offset`, into or out of the staging buffer. `in_crowd`
   means that enough threads are copying for memory bandwidth to be the limit. */
void stage_bytes(const HostSide *host, size_t offset, char *staging, size_t size, bool in_crowd);

#endif
