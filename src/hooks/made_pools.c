#include "hooks/made_pools.h"

#include "hooks/hook.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct MadePool {
    CUmemoryPool pool;
    int owner;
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
        *made = (MadePool){*pool, device_at(properties->location), made_pools};
        made_pools = made;
        pthread_mutex_unlock(&lock);
    }
    return result;
}

HOOK(cuMemPoolDestroy, CUmemoryPool pool) {
    pthread_mutex_lock(&lock);
    MadePool **link = find_made(pool);
    MadePool *made = *link;
    if (made)
        *link = made->next;
    pthread_mutex_unlock(&lock);
    free(made);
    return NEXT(cuMemPoolDestroy)(pool);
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

/* The lock keeps a pool from being destroyed meanwhile. */
size_t sum_over_pools(int device, size_t (*visit)(CUmemoryPool pool)) {
    CUmemoryPool usual = NULL;
    size_t sum = bare.cuDeviceGetDefaultMemPool(&usual, device) == CUDA_SUCCESS ? visit(usual) : 0;
    pthread_mutex_lock(&lock);
    for (const MadePool *made = made_pools; made; made = made->next)
        sum += made->owner == device ? visit(made->pool) : 0;
    pthread_mutex_unlock(&lock);
    return sum;
}
