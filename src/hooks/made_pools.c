#include "hooks/made_pools.h"

#include "hooks/hook.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct MadePool {
    CUmemoryPool pool;
    int owner;
    bool is_given_up; /* by the program */
    struct MadePool *next;
} MadePool;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static MadePool *made_pools;

static MadePool **find_made(CUmemoryPool pool) {
    MadePool **link = &made_pools;
    while (*link && (*link)->pool != pool)
        link = &(*link)->next;
    return link;
}

HOOK(cuMemPoolCreate, CUmemoryPool *pool, const CUmemPoolProps *properties) {
    const CUresult result = NEXT(cuMemPoolCreate)(pool, properties);
    MadePool *made = result == CUDA_SUCCESS ? malloc(sizeof *made) : NULL;
    if (made) {
        pthread_mutex_lock(&lock);
        *made = (MadePool){*pool, device_at(properties->location), false, made_pools};
        made_pools = made;
        pthread_mutex_unlock(&lock);
    }
    return result;
}

size_t attribute_of(CUmemoryPool pool, CUmemPool_attribute attribute) {
    cuuint64_t value = 0;
    bare.cuMemPoolGetAttribute(pool, attribute, &value);
    return value;
}

static bool is_in_use(CUmemoryPool pool) {
    return attribute_of(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT) > 0;
}

static void unlist(MadePool **link) {
    MadePool *made = *link;
    *link = made->next;
    free(made);
}

static void destroy_given_up_pools(void) {
    for (MadePool **link = &made_pools; *link;) {
        if ((*link)->is_given_up && !is_in_use((*link)->pool)) {
            NEXT(cuMemPoolDestroy)((*link)->pool);
            unlist(link);
        } else {
            link = &(*link)->next;
        }
    }
}

/* Does to the pool what the program could notice of its end. */
static void give_up(MadePool *made) {
    CUmemoryPool current = NULL;
    made->is_given_up = true;
    bare.cuMemPoolSetAttribute(made->pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){0});
    if (bare.cuDeviceGetMemPool(&current, made->owner) == 0 && current == made->pool &&
        bare.cuDeviceGetDefaultMemPool(&current, made->owner) == 0)
        bare.cuDeviceSetMemPool(made->owner, current);
}

/* Allocations outlive their pool, and the limit can count them only while the pool can be asked. */
HOOK(cuMemPoolDestroy, CUmemoryPool pool) {
    pthread_mutex_lock(&lock);
    MadePool **link = find_made(pool);
    const bool stays = *link && has_memory_limit() && (*link)->owner >= 0 && is_in_use(pool);
    if (stays)
        give_up(*link);
    else if (*link)
        unlist(link);
    destroy_given_up_pools();
    pthread_mutex_unlock(&lock);
    return stays ? CUDA_SUCCESS : NEXT(cuMemPoolDestroy)(pool);
}

bool find_owner_of_pool(CUmemoryPool pool, int *owner) {
    pthread_mutex_lock(&lock);
    const MadePool *made = *find_made(pool);
    *owner = made ? made->owner : 0;
    pthread_mutex_unlock(&lock);
    for (CUmemoryPool usual = NULL; !made && usual != pool; *owner += usual != pool)
        if (bare.cuDeviceGetDefaultMemPool(&usual, *owner) != 0)
            return false;
    return true;
}

static size_t reserved_by(CUmemoryPool pool, bool trims) {
    if (trims)
        bare.cuMemPoolTrimTo(pool, 0);
    return attribute_of(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT);
}

/* The lock keeps a pool from being destroyed meanwhile. */
size_t reserved_by_pools(int device, bool trims) {
    CUmemoryPool usual = NULL;
    size_t sum = bare.cuDeviceGetDefaultMemPool(&usual, device) ? 0 : reserved_by(usual, trims);
    pthread_mutex_lock(&lock);
    destroy_given_up_pools();
    for (const MadePool *made = made_pools; made; made = made->next)
        sum += made->owner == device ? reserved_by(made->pool, trims || made->is_given_up) : 0;
    pthread_mutex_unlock(&lock);
    return sum;
}
