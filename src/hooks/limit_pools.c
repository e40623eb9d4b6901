/* CUDART_LITE_MEMORY_LIMIT for allocations from pools. */
#include "driver/streams.h"
#include "hooks/budget.h"
#include "hooks/hook.h"
#include "hooks/made_pools.h"

#include <pthread.h>
#include <stdatomic.h>

/* A pooled allocation takes under a microsecond, so each query shows. */
static bool has_one_device(void) {
    static _Atomic int known;
    int count = known;
    if (count == 0 && bare.cuDeviceGetCount(&count) == CUDA_SUCCESS)
        known = count;
    return count == 1;
}

/* cuStreamGetDevice came with CUDA 12.8. */
static int device_of_stream(CUstream stream) {
    int device = UNSEEN_DEVICE;
    CUcontext context = NULL;
    if (bare.cuStreamGetDevice(stream, &device) != 0 && push_context_of(stream, &context) == 0) {
        bare.cuCtxGetDevice(&device);
        pop_context();
    }
    return device;
}

typedef struct {
    CUdeviceptr *memory;
    size_t size;
    CUmemoryPool pool; /* NULL for the current one of the stream's device */
    CUstream stream;
    Row row;
} Request;

static CUresult pass_on(const Request *request, int device, size_t growth) {
    const AnyFunction next = next_functions[request->row];
    const CUresult result =
        request->pool
            ? ((Type_cuMemAllocFromPoolAsync *)next)(request->memory, request->size, request->pool,
                                                     request->stream)
            : ((Type_cuMemAllocAsync *)next)(request->memory, request->size, request->stream);
    (result == CUDA_SUCCESS ? spend_on_pool : give_up_room)(device, growth);
    return result;
}

static bool can_reuse(CUmemoryPool pool, int device, size_t size) {
    const size_t reserved = attribute_of(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT);
    const size_t used = attribute_of(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT);
    return reserved > used && size <= reserved - used && !has_passed_limit(device);
}

/* One at a time, since two threads must not count on the same free memory. A pool that must grow
   gets room for the whole request, since the driver does not extend a free block. Free memory may
   also be in pieces, or still in use in another stream, so what was reused is counted afterwards.
 */
static CUresult allocate_near_limit(const Request *request, int device, size_t growth) {
    static pthread_mutex_t turns[MOST_BUDGETS];
    CUmemoryPool pool = request->pool;
    CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
    if (!pool)
        bare.cuDeviceGetMemPool(&pool, device);
    pthread_mutex_lock(&turns[device]);
    const bool reuses = can_reuse(pool, device, request->size);
    if (!reuses && try_to_set_aside(device, growth, false)) {
        result = pass_on(request, device, growth);
    } else if (reuses || can_reuse(pool, device, request->size)) {
        result = pass_on(request, device, 0);
        recount(device);
    } else {
        note_refusal(device, growth);
    }
    pthread_mutex_unlock(&turns[device]);
    return result;
}

/* Far from the limit, each request is taken to make its pool grow, which needs no query. A captured
   one takes nothing yet. */
static CUresult allocate(Request request, bool is_per_thread) {
    CUstream stream = request.stream || !is_per_thread ? request.stream : CU_STREAM_PER_THREAD;
    const size_t growth = rounded_up(request.size, POOL_STEP);
    int device = UNSEEN_DEVICE;
    if (!request.pool)
        device = has_one_device() ? 0 : device_of_stream(stream);
    else if (!find_owner_of_pool(request.pool, &device))
        device = UNSEEN_DEVICE;
    if (!has_budget(device) || set_aside_at_once(device, growth))
        return pass_on(&request, device, growth);
    return !request.memory || may_be_capturing(stream)
               ? pass_on(&request, UNSEEN_DEVICE, 0)
               : allocate_near_limit(&request, device, growth);
}

#define ALLOCATES(suffix, is_per_thread)                                                       \
    HOOK(cuMemAllocAsync##suffix, CUdeviceptr *memory, size_t size, CUstream stream) {         \
        return allocate((Request){memory, size, NULL, stream, ROW_cuMemAllocAsync##suffix},    \
                        is_per_thread);                                                        \
    }                                                                                          \
    HOOK(cuMemAllocFromPoolAsync##suffix, CUdeviceptr *memory, size_t size, CUmemoryPool pool, \
         CUstream stream) {                                                                    \
        return pool ? allocate((Request){memory, size, pool, stream,                           \
                                         ROW_cuMemAllocFromPoolAsync##suffix},                 \
                               is_per_thread)                                                  \
                    : NEXT(cuMemAllocFromPoolAsync##suffix)(memory, size, pool, stream);       \
    }

ALLOCATES(, false)
ALLOCATES(_ptsz, true)
