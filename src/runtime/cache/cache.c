#include "runtime/cache/cache.h"

#include "driver/unobserved.h"
#include "observe/counters.h"
#include "observe/current_call.h"
#include "os/settings.h"
#include "runtime/cache/block_table.h"
#include "runtime/cache/settle.h"

/* Limits the search for a matching block, so that it costs far less than a miss. */
enum {
    MOST_IDLE_BLOCKS = 1024
};

/* Never held across a call that waits for the device. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Off in a forked child, where the lock may be held for ever. */
static bool is_off(void) {
    return settings.malloc_cache == 0 || runtime.forked;
}

/* Freeing NULL fails whenever an allocation or a real free would: after a kernel fault, under a
   capture that forbids them, or in a callback. */
static Status check_allowed(void) {
    return driver.cuMemFree(0);
}

/* Frees the oldest idle blocks until the rest are within the limit. */
static void trim_to(size_t limit) {
    for (;;) {
        pthread_mutex_lock(&lock);
        const bool over = idle_blocks.bytes > limit || idle_blocks.count > MOST_IDLE_BLOCKS;
        const Block oldest = over ? *idle_blocks.oldest : (Block){0};
        if (over)
            block_table_remove(idle_blocks.oldest);
        pthread_mutex_unlock(&lock);
        if (!over)
            return;
        if (block_exists(&oldest))
            driver_free(oldest.shape.kind, (void *)oldest.address);
    }
}

bool cache_empty(void) {
    Observed observed;
    /* Some calls that allocate are allowed during a capture, which a free would invalidate. */
    if (is_off() || begin_unobserved(&observed) != 0)
        return false;
    const bool allowed = check_allowed() == 0;
    if (allowed) {
        trim_to(0);
        release_anchors();
    }
    end_unobserved(&observed);
    return allowed;
}

static void *reuse(const BlockShape *shape) {
    void *memory = NULL;
    pthread_mutex_lock(&lock);
    for (Block *block = idle_blocks.newest, *older = NULL; block && !memory; block = older) {
        older = block->older;
        if (same_shape(&block->shape, shape) && block_table_find(block->address)) {
            block_table_set_state(block, BLOCK_IN_USE);
            memory = (void *)block->address;
        }
    }
    pthread_mutex_unlock(&lock);
    return memory;
}

Status cache_allocate(void **memory, size_t size, MemoryKind kind, unsigned flags) {
    Block block = {.shape = {.size = size, .kind = kind, .flags = flags}};
    if (size > settings.malloc_cache || is_off() ||
        driver.cuCtxGetId(NULL, &block.shape.context) != 0)
        return driver_allocate(&block.shape, memory);
    *memory = check_allowed() == 0 ? reuse(&block.shape) : NULL;
    /* A call that is repeated for lack of memory was counted at its first try. */
    if (!current_call.repeated)
        counter_add(*memory ? CACHE_HITS : CACHE_MISSES, 1);
    if (*memory)
        return cudaSuccess;
    TRY(driver_allocate(&block.shape, memory));
    block.address = (uintptr_t)*memory;
    if (block_identify(&block)) {
        pthread_mutex_lock(&lock);
        block_table_add(&block);
        pthread_mutex_unlock(&lock);
    }
    return cudaSuccess;
}

typedef enum {
    LEAVE_TO_DRIVER,
    FREED_BEFORE,
    KEEP
} Verdict;

static Verdict begin_free(const void *memory, MemoryKind kind, ContextId context, Block *found) {
    Verdict verdict = LEAVE_TO_DRIVER;
    pthread_mutex_lock(&lock);
    Block *block = block_table_find((uintptr_t)memory);
    if (block && block->state != BLOCK_IN_USE) {
        verdict = FREED_BEFORE;
    } else if (block && block->address == (uintptr_t)memory && block->shape.kind == kind) {
        *found = *block;
        /* Only the current context's work can be waited for. */
        verdict = block->shape.context == context ? KEEP : LEAVE_TO_DRIVER;
        if (verdict == KEEP)
            block_table_set_state(block, BLOCK_SETTLING);
        else
            block_table_remove(block);
    }
    pthread_mutex_unlock(&lock);
    return verdict;
}

/* Finds the record again, since its context may have been destroyed while the lock was not held. */
static void end_free(const Block *freed, bool keep) {
    pthread_mutex_lock(&lock);
    Block *block = block_table_find(freed->address);
    if (block && block->id == freed->id) {
        if (keep)
            block_table_set_state(block, BLOCK_IDLE);
        else
            block_table_remove(block);
    }
    pthread_mutex_unlock(&lock);
}

Status cache_free(void *memory, MemoryKind kind) {
    ContextId context = 0;
    Block block;
    if (is_off() || !memory || driver.cuCtxGetId(NULL, &context) != 0)
        return driver_free(kind, memory);
    TRY(check_allowed());
    const Verdict verdict = begin_free(memory, kind, context, &block);
    if (verdict != KEEP)
        return verdict == FREED_BEFORE ? cudaErrorInvalidValue : driver_free(kind, memory);
    const bool settled = block_restore(&block) && settle_as_free_would(block.shape) == 0;
    end_free(&block, settled);
    if (!settled)
        return driver_free(kind, memory);
    trim_to(settings.malloc_cache);
    return cudaSuccess;
}

bool cache_holds(const void *address) {
    if (is_off())
        return false;
    pthread_mutex_lock(&lock);
    const Block *block = block_table_find((uintptr_t)address);
    const bool held = block && block->state != BLOCK_IN_USE;
    pthread_mutex_unlock(&lock);
    return held;
}

void cache_disown(const void *address) {
    if (is_off())
        return;
    pthread_mutex_lock(&lock);
    Block *block = block_table_find((uintptr_t)address);
    if (block && block->state == BLOCK_IN_USE)
        block_table_remove(block);
    pthread_mutex_unlock(&lock);
}

size_t cached_device_bytes(void) {
    size_t bytes = 0;
    int device = 0;
    if (is_off() || driver.cuCtxGetDevice(&device) != CUDA_SUCCESS)
        return 0;
    pthread_mutex_lock(&lock);
    for (const Block *block = idle_blocks.newest; block; block = block->older)
        if (block->shape.kind == DEVICE_MEMORY && block->device == device && block_exists(block))
            bytes += block->shape.size;
    pthread_mutex_unlock(&lock);
    return bytes;
}
