/* A block of device or pinned memory in the allocation cache, and driver calls on such blocks. */
#ifndef CACHE_BLOCK_H
#define CACHE_BLOCK_H

#include "runtime/runtime.h"

#include <stdint.h>

typedef enum {
    DEVICE_MEMORY,
    PINNED_MEMORY
} MemoryKind;

/* A block can be reused only for a request of the same shape. Sizes are not rounded up, because the
   driver checks each copy against the requested size. */
typedef struct {
    ContextId context;
    size_t size;
    MemoryKind kind;
    unsigned flags;
} BlockShape;

typedef enum {
    BLOCK_IN_USE,
    BLOCK_SETTLING, /* freed, and its thread is waiting for the device */
    BLOCK_IDLE
} BlockState;

typedef struct Block {
    uintptr_t address;
    BlockShape shape;
    unsigned long long id; /* the driver's buffer ID; unlike an address, it is never reused */
    int device;
    unsigned syncs_memops; /* CU_POINTER_ATTRIBUTE_SYNC_MEMOPS when the block was allocated */
    BlockState state;
    struct Block *newer, *older; /* while idle */
} Block;

bool same_shape(const BlockShape *one, const BlockShape *other);

Status driver_allocate(const BlockShape *shape, void **memory);
Status driver_free(MemoryKind kind, void *memory);
/* Fills in the driver's attributes for a new allocation. */
bool block_identify(Block *block);
/* Resets any properties that the program changed. Returns false if that is not possible. */
bool block_restore(const Block *block);
/* False if the memory was freed outside the cache: with its context, or by another call. */
bool block_exists(const Block *block);

#endif
