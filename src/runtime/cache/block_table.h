/* Indexes the allocation cache's blocks by address, and the idle ones by age. Not thread-safe. */
#ifndef CACHE_BLOCK_TABLE_H
#define CACHE_BLOCK_TABLE_H

#include "runtime/cache/block.h"

typedef struct {
    Block *newest, *oldest;
    size_t count, bytes;
} IdleBlocks;

extern IdleBlocks idle_blocks;

/* Adds a copy of the record, and drops any that overlap it, which must be stale. If out of memory
   it adds nothing, and the allocation is never cached. */
void block_table_add(const Block *block);
/* Finds the block that contains the address, unless that block no longer exists. */
Block *block_table_find(uintptr_t address);
/* Frees the record, not the memory. */
void block_table_remove(Block *block);
void block_table_set_state(Block *block, BlockState state);

#endif
