/* An allocation of device or pinned memory that the cache knows, and the driver's view of it. */
#ifndef CACHE_BLOCK_H
#define CACHE_BLOCK_H

#include "runtime/runtime.h"

#include <stdint.h>

typedef enum {
    DEVICE_MEMORY,
    PINNED_MEMORY
} MemoryKind;

/* What must be equal for one block to serve in place of another. Sizes are not rounded, because the
   driver checks each copy against the size that was asked for. */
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
    unsigned long long id; /* the driver's, which unlike an address never recurs */
    int device;
    unsigned syncs_memops; /* the pointer attribute, as it was at first */
    BlockState state;
    struct Block *newer, *older; /* while idle */
} Block;

bool same_shape(const BlockShape *one, const BlockShape *other);

Status driver_allocate(const BlockShape *shape, void **memory);
Status driver_free(MemoryKind kind, void *memory);
/* Fills in what the driver knows of a new allocation. */
bool block_identify(Block *block);
/* Undoes what the program may have changed in the block. Returns false if that cannot be done. */
bool block_restore(const Block *block);
/* False once the memory has gone behind our back: with its context, or by another call. */
bool block_exists(const Block *block);

#endif
