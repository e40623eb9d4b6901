/* Waits for the device exactly as freeing memory does. */
#ifndef CACHE_SETTLE_H
#define CACHE_SETTLE_H

#include "cache/block.h"

/* The shape gives the kind of memory, and the context, which must be current. */
Status settle_as_free_would(BlockShape shape);
/* Frees the little that settling keeps allocated. */
void release_anchors(void);

#endif
