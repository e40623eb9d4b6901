/* The driver reserves device memory for graphs, a page at a time. It keeps a page after the graphs
   in it are destroyed, but then frees it for any allocation that would otherwise fail. */
#ifndef STAGING_GRAPH_MEMORY_H
#define STAGING_GRAPH_MEMORY_H

#include "staging/pool.h"

/* False if the context's other lanes have all the graphs that it may keep. */
bool graph_memory_has_room(const Lane *lane);
/* Builds the chain for the lane's plan and tracks the memory that it takes. Returns NULL on
   failure, or if the device is nearly full. Only the helper thread calls this. */
Chain *graph_memory_build(Lane *lane);

#endif
