#include "cache/block.h"

bool same_shape(const BlockShape *one, const BlockShape *other) {
    return one->size == other->size && one->context == other->context && one->kind == other->kind &&
           one->flags == other->flags;
}

Status driver_allocate(const BlockShape *shape, void **memory) {
    if (shape->kind == PINNED_MEMORY)
        return driver.cuMemHostAlloc(memory, shape->size, shape->flags);
    return driver.cuMemAlloc((CUdeviceptr *)memory, shape->size);
}

Status driver_free(MemoryKind kind, void *memory) {
    if (kind == PINNED_MEMORY)
        return driver.cuMemFreeHost(memory);
    return driver.cuMemFree((CUdeviceptr)memory);
}

bool block_identify(Block *block) {
    CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_BUFFER_ID,
                                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *outputs[] = {&block->id, &block->device};
    block->id = 0;
    return driver.cuPointerGetAttributes(2, attributes, outputs, block->address) == 0 &&
           block->id != 0;
}

bool block_exists(const Block *block) {
    Block now = {.address = block->address};
    return block_identify(&now) && now.id == block->id;
}
