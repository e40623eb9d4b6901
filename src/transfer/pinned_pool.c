#include "transfer/pinned_pool.h"

#include "transfer/ranges.h"
#include "transfer/streams.h"
#include "transfer/unobserved.h"

#include <stdint.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_SIZE = 2 << 20
};

static char *map_aligned(size_t size) {
    char *mapping = mmap(NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    char *memory = mapping + (-(uintptr_t)mapping & (HUGE_PAGE_SIZE - 1));
    /* Shared with a child, a page could be copied on our next write and leave the device behind. */
    if (madvise(memory, size, MADV_DONTFORK) != 0) {
        munmap(mapping, size + HUGE_PAGE_SIZE);
        return NULL;
    }
    madvise(memory, size, MADV_HUGEPAGE);
    munmap(mapping, (size_t)(memory - mapping));
    munmap(memory + size, HUGE_PAGE_SIZE - (size_t)(memory - mapping));
    return memory;
}

static size_t size_of(const PinnedPool *pool) {
    return (size_t)pool->count * pool->buffer_size;
}

/* The registration dies with the context that made it, so ask unless that is the current one. */
static bool is_registered(const PinnedPool *pool) {
    ContextId current = 0;
    return pool->memory &&
           ((driver.cuCtxGetId(NULL, &current) == 0 && current == pool->pinned_by) ||
            is_pinned(pool->memory));
}

static bool map_and_register(PinnedPool *pool) {
    const size_t size = size_of(pool);
    ContextId current = 0;
    if (!pool->memory)
        pool->memory = map_aligned(size);
    if (!pool->memory ||
        driver.cuMemHostRegister(pool->memory, size, CU_MEMHOSTREGISTER_PORTABLE) != 0)
        return false;
    driver.cuCtxGetId(NULL, &current);
    pool->pinned_by = current;
    return true;
}

bool pool_pin(PinnedPool *pool) {
    Observed observed;
    if (is_registered(pool))
        return true;
    if (begin_unobserved(&observed) != 0)
        return false;
    pthread_mutex_lock(&pool->pin_lock);
    const bool pinned = !pool->closed && (is_registered(pool) || map_and_register(pool));
    pthread_mutex_unlock(&pool->pin_lock);
    end_unobserved(&observed);
    return pinned;
}

int pool_take(PinnedPool *pool) {
    for (unsigned taken = pool->taken;;) {
        const int buffer = __builtin_ctz(~taken);
        if (buffer >= pool->count)
            return NO_BUFFER;
        if (atomic_compare_exchange_weak(&pool->taken, &taken, taken | 1U << buffer))
            return buffer;
    }
}

void pool_give(PinnedPool *pool, int buffer) {
    pool->taken &= ~(1U << buffer);
}

/* The calling thread may have no context. */
static bool unregister(char *memory) {
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_CONTEXT;
    CUcontext context = NULL;
    void *output = (void *)&context;
    Observed observed;
    if (driver.cuPointerGetAttributes(1, &attribute, &output, (CUdeviceptr)memory) != 0 ||
        begin_unobserved(&observed) != 0)
        return false;
    bool gone = !context;
    if (context && driver.cuCtxPushCurrent(context) == 0) {
        gone = driver.cuMemHostUnregister(memory) == 0;
        pop_context();
    }
    end_unobserved(&observed);
    return gone;
}

/* Every buffer stays taken, so a copy that has already found the pool pinned gets none. */
bool pool_close(PinnedPool *pool) {
    unsigned none = 0;
    if (pthread_mutex_trylock(&pool->pin_lock) != 0)
        return false;
    pool->closed = atomic_compare_exchange_strong(&pool->taken, &none, (1U << pool->count) - 1);
    char *memory = pool->closed ? atomic_exchange(&pool->memory, NULL) : NULL;
    if (memory && unregister(memory))
        munmap(memory, size_of(pool));
    const bool closed = pool->closed;
    pthread_mutex_unlock(&pool->pin_lock);
    return closed;
}
