#include "runtime/cache/block.h"

#include <sys/mman.h>
#include <unistd.h>

bool same_shape(const BlockShape *one, const BlockShape *other) {
    return one->size == other->size && one->context == other->context && one->kind == other->kind &&
           one->flags == other->flags;
}

Status driver_allocate(const BlockShape *shape, void **memory) {
    if (shape->kind == DEVICE_MEMORY)
        return driver.cuMemAlloc((CUdeviceptr *)memory, shape->size);
    return driver.cuMemHostAlloc(memory, shape->size, shape->flags);
}

Status driver_free(MemoryKind kind, void *memory) {
    return kind == DEVICE_MEMORY ? driver.cuMemFree((CUdeviceptr)memory)
                                 : driver.cuMemFreeHost(memory);
}

bool block_identify(Block *block) {
    CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_BUFFER_ID,
                                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                        CU_POINTER_ATTRIBUTE_SYNC_MEMOPS};
    void *outputs[] = {&block->id, &block->device, &block->syncs_memops};
    block->id = 0;
    return driver.cuPointerGetAttributes(3, attributes, outputs, block->address) == 0 &&
           block->id != 0;
}

bool block_exists(const Block *block) {
    Block now = {.address = block->address};
    return block_identify(&now) && now.id == block->id;
}

/* Makes pinned pages readable and writable again. A block that covers no whole page is skipped: it
   shares its page, whose protection a real free would not reset either. */
bool block_restore(const Block *block) {
    Block now = {.address = block->address};
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t head = -block->address % page;
    if (!block_identify(&now) || now.syncs_memops != block->syncs_memops)
        return false;
    return block->shape.kind != PINNED_MEMORY || block->shape.size < head + page ||
           mprotect((void *)(block->address + head), block->shape.size - head,
                    PROT_READ | PROT_WRITE) == 0;
}
