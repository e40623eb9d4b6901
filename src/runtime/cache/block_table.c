#include "runtime/cache/block_table.h"

#include <search.h>
#include <stdlib.h>

IdleBlocks idle_blocks;
static void *tree;

/* Blocks that overlap count as equal. */
static int compare(const void *one, const void *other) {
    const Block *a = one;
    const Block *b = other;
    if (a->address < b->address)
        return b->address - a->address < a->shape.size ? 0 : -1;
    return a->address - b->address < b->shape.size ? 0 : 1;
}

static Block *overlapping(const Block *range) {
    Block **node = (Block **)tfind(range, &tree, compare);
    return node ? *node : NULL;
}

void block_table_add(const Block *block) {
    for (Block *stale = overlapping(block); stale; stale = overlapping(block))
        block_table_remove(stale);
    Block *copy = malloc(sizeof *copy);
    if (!copy)
        return;
    *copy = *block;
    if (!tsearch(copy, &tree, compare))
        free(copy);
}

Block *block_table_find(uintptr_t address) {
    Block *block = overlapping(&(Block){.address = address, .shape.size = 1});
    if (!block || block_exists(block))
        return block;
    block_table_remove(block);
    return NULL;
}

void block_table_remove(Block *block) {
    block_table_set_state(block, BLOCK_IN_USE);
    tdelete(block, &tree, compare);
    free(block);
}

void block_table_set_state(Block *block, BlockState state) {
    if (block->state == BLOCK_IDLE) {
        *(block->newer ? &block->newer->older : &idle_blocks.newest) = block->older;
        *(block->older ? &block->older->newer : &idle_blocks.oldest) = block->newer;
        idle_blocks.count--;
        idle_blocks.bytes -= block->shape.size;
    }
    block->state = state;
    if (state == BLOCK_IDLE) {
        block->newer = NULL;
        block->older = idle_blocks.newest;
        *(block->older ? &block->older->newer : &idle_blocks.oldest) = block;
        idle_blocks.newest = block;
        idle_blocks.count++;
        idle_blocks.bytes += block->shape.size;
    }
}
