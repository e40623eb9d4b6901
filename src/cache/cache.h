/* Keeps freed device and pinned blocks for reuse, under CUDART_LITE_MALLOC_CACHE. Without that
   setting, each of these passes straight to the driver or does nothing. */
#ifndef CACHE_CACHE_H
#define CACHE_CACHE_H

#include "cache/block.h"

/* These two need a current context. */
Status cache_allocate(void **memory, size_t size, MemoryKind kind, unsigned flags);
Status cache_free(void *memory, MemoryKind kind);

/* The address is in a block that the program has freed, though the driver still knows it. */
bool cache_holds(const void *address);
/* The block that contains this address will not be cached. */
void cache_disown(const void *address);
/* Of the current context's device. */
size_t cached_device_bytes(void);

/* Gives every idle block back to the driver. True even if there was none, since another thread may
   just have done so; false if the cache is off or out of reach. */
bool cache_empty(void);

#endif
