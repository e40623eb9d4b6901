/* Waits for the device exactly as freeing memory does. */
#ifndef CACHE_SETTLE_H
#define CACHE_SETTLE_H

#include "runtime/cache/block.h"

/* Uses the shape's kind of memory and its context, which must be current. */
Status settle_as_free_would(BlockShape shape);
/* Frees the one-byte allocations that are kept to make settling fast. */
void release_anchors(void);

#endif
