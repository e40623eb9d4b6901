/* CUDART_LITE_MEMORY_LIMIT for the memory that the driver keeps count of: pools and graphs. */
#include "driver/streams.h"
#include "hooks/budget.h"
#include "hooks/hook.h"
#include "hooks/made_pools.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    POOL_STEP = 32 << 20 /* by which the driver lets a pool grow */
};

/* A pooled allocation takes under a microsecond, so each query shows. */
static bool has_one_device(void) {
    static _Atomic int known;
    int count = known;
    if (count == 0 && bare.cuDeviceGetCount(&count) == CUDA_SUCCESS)
        known = count;
    return count == 1;
}

static int device_of_stream(CUstream stream) {
    int device = UNSEEN_DEVICE;
    CUcontext context = NULL;
    CUcontext current = NULL;
    if (bare.cuStreamGetCtx(stream, &context) != 0 || bare.cuCtxGetCurrent(&current) != 0 ||
        (context != current && bare.cuCtxPushCurrent(context) != 0))
        return device;
    bare.cuCtxGetDevice(&device);
    if (context != current)
        pop_context();
    return device;
}

static size_t reusable_in(CUmemoryPool pool) {
    cuuint64_t reserved = 0;
    cuuint64_t used = 0;
    bare.cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &reserved);
    bare.cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used);
    return reserved > used ? reserved - used : 0;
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

/* One at a time, since two threads must not count on the same free memory. A pool that must grow
   gets room for the whole request, since making that room may trim it. */
static CUresult allocate_near_limit(const Request *request, int device) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    CUmemoryPool pool = request->pool;
    if (!pool)
        bare.cuDeviceGetMemPool(&pool, device);
    pthread_mutex_lock(&turn);
    const size_t reusable = reusable_in(pool);
    const size_t growth = request->size <= reusable ? 0 : rounded_up(request->size, POOL_STEP);
    const bool fits =
        growth ? set_aside(device, growth) : may_reuse_pooled(device, request->size, reusable);
    const CUresult result = fits ? pass_on(request, device, growth) : CUDA_ERROR_OUT_OF_MEMORY;
    pthread_mutex_unlock(&turn);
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
    if (set_aside_at_once(device, growth))
        return pass_on(&request, device, growth);
    return !request.memory || may_be_capturing(stream) ? pass_on(&request, UNSEEN_DEVICE, 0)
                                                       : allocate_near_limit(&request, device);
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

typedef struct {
    CUdeviceptr start, end;
} Range;

static int by_start(const void *one, const void *other) {
    const CUdeviceptr first = ((const Range *)one)->start;
    const CUdeviceptr second = ((const Range *)other)->start;
    return (first > second) - (first < second);
}

/* Allocations that never live together share their addresses, so the need is the size of the union.
   Only the device of the first is looked at. */
static size_t need_of(CUgraph graph, int *device) {
    size_t count = 0;
    size_t found = 0;
    size_t need = 0;
    bare.cuGraphGetNodes(graph, NULL, &count);
    Range *ranges = count > 0 ? malloc(count * (sizeof(Range) + sizeof(CUgraphNode))) : NULL;
    if (!ranges)
        return 0;
    CUgraphNode *nodes = (CUgraphNode *)(ranges + count);
    count = bare.cuGraphGetNodes(graph, nodes, &count) == CUDA_SUCCESS ? count : 0;
    for (size_t i = 0; i < count; i++) {
        CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
        CUDA_MEM_ALLOC_NODE_PARAMS node;
        bare.cuGraphNodeGetType(nodes[i], &type);
        if (type != CU_GRAPH_NODE_TYPE_MEM_ALLOC ||
            bare.cuGraphMemAllocNodeGetParams(nodes[i], &node) != 0)
            continue;
        *device = found == 0 ? device_at(node.poolProps.location) : *device;
        if (device_at(node.poolProps.location) == *device)
            ranges[found++] = (Range){node.dptr, node.dptr + node.bytesize};
    }
    qsort(ranges, found, sizeof *ranges, by_start);
    for (CUdeviceptr i = 0, reached = 0; i < found; i++) {
        const CUdeviceptr start = ranges[i].start > reached ? ranges[i].start : reached;
        reached = ranges[i].end > reached ? ranges[i].end : reached;
        need += reached > start ? reached - start : 0;
    }
    free(ranges);
    return rounded_up(need, POOL_STEP);
}

static Table devices_by_graph; /* under the ledger's lock */

static CUresult note_instantiated(CUresult result, const CUgraphExec *exec, int device) {
    if (result != CUDA_SUCCESS) {
        withdraw_promise(device);
    } else if (device >= 0) {
        open_ledger();
        table_add(&devices_by_graph, (Entry){.key = (uintptr_t)*exec, .value = (uint64_t)device});
        close_ledger();
    }
    return result;
}

#define INSTANTIATES(symbol, ...)                                                              \
    HOOK(symbol, CUgraphExec *exec, CUgraph graph, DECLARATIONS(__VA_ARGS__)) {                \
        int device = UNSEEN_DEVICE;                                                            \
        const size_t need = graph ? need_of(graph, &device) : 0;                               \
        return promise_to_graph(device, need)                                                  \
                   ? note_instantiated(NEXT(symbol)(exec, graph, NAMES_OF(__VA_ARGS__)), exec, \
                                       device)                                                 \
                   : CUDA_ERROR_OUT_OF_MEMORY;                                                 \
    }

INSTANTIATES(cuGraphInstantiateWithFlags, (unsigned long long, flags))
INSTANTIATES(cuGraphInstantiateWithParams, (CUDA_GRAPH_INSTANTIATE_PARAMS *, parameters))
INSTANTIATES(cuGraphInstantiateWithParams_ptsz, (CUDA_GRAPH_INSTANTIATE_PARAMS *, parameters))

HOOK(cuGraphExecDestroy, CUgraphExec exec) {
    open_ledger();
    Entry *entry = table_find(&devices_by_graph, (uintptr_t)exec);
    const int device = entry ? (int)entry->value : UNSEEN_DEVICE;
    if (entry)
        table_remove(&devices_by_graph, entry);
    close_ledger();
    const CUresult result = NEXT(cuGraphExecDestroy)(exec);
    withdraw_promise(device);
    return result;
}
