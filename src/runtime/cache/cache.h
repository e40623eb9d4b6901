/* The allocation cache: keeps freed device and pinned blocks for reuse. Unless
   CUDART_LITE_MALLOC_CACHE is set, these functions call the driver directly or do nothing. */
#ifndef CACHE_CACHE_H
#define CACHE_CACHE_H

#include "runtime/cache/block.h"

/* These two need a current context. */
Status cache_allocate(void **memory, size_t size, MemoryKind kind, unsigned flags);
Status cache_free(void *memory, MemoryKind kind);

/* True if the address is in a cached block: freed by the program, still allocated in the driver. */
bool cache_holds(const void *address);
/* The block that contains this address will not be cached. */
void cache_disown(const void *address);
/* Returns the bytes cached on the current context's device. */
size_t cached_device_bytes(void);

/* Frees every idle block. Returns true even if there was none, since another thread may just have
   freed them. Returns false if the cache is off or cannot free memory now. */
bool cache_empty(void);

#endif
