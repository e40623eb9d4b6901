/* Equal buffers in a mapping of our own, which no context can take away, pinned on demand. */
#ifndef TRANSFER_PINNED_POOL_H
#define TRANSFER_PINNED_POOL_H

#include "core/runtime.h"

enum {
    NO_BUFFER = -1
};

typedef struct {
    size_t buffer_size;
    int count;
    pthread_mutex_t pin_lock;
    _Atomic(char *) memory; /* null until first pinned */
    _Atomic ContextId pinned_by;
    bool closed;       /* under the lock */
    atomic_uint taken; /* a bit for each buffer */
} PinnedPool;

#define PINNED_POOL(buffers, size) \
    {.buffer_size = (size), .count = (buffers), .pin_lock = PTHREAD_MUTEX_INITIALIZER}

/* Pins the pool for every context, unless it is pinned. Needs a current context. */
bool pool_pin(PinnedPool *pool);
/* Gives NO_BUFFER at once if all are taken. */
int pool_take(PinnedPool *pool);
void pool_give(PinnedPool *pool, int buffer);

/* Frees the memory for good, unless a buffer is taken. */
bool pool_close(PinnedPool *pool);

static inline char *pool_buffer(const PinnedPool *pool, int buffer) {
    return pool->memory + (size_t)buffer * pool->buffer_size;
}

#endif
