/* CUDART_LITE_MEMORY_LIMIT for the allocations in graphs. */
#include "hooks/limit_graphs.h"

#include "hooks/budget.h"
#include "hooks/hook.h"
#include "hooks/made_pools.h"
#include "observe/table.h"

#include <stdlib.h>

typedef struct {
    CUdeviceptr start;
    size_t size; /* 0 for a free */
    int device;
} Use;

typedef struct {
    Use *items;
    size_t count, capacity;
    uint64_t devices;
} Uses;

static Status add_use(Uses *uses, Use use) {
    if (uses->count == uses->capacity) {
        uses->capacity = 2 * uses->capacity + 16;
        Use *items = realloc(uses->items, uses->capacity * sizeof *items);
        if (!items)
            return CUDA_ERROR_OUT_OF_MEMORY;
        uses->items = items;
    }
    uses->items[uses->count++] = use;
    if (has_budget(use.device))
        uses->devices |= 1ULL << use.device;
    return CUDA_SUCCESS;
}

/* Fails only for want of host memory. What is wrong with a graph is the driver's to say. */
static Status collect_uses(CUgraph graph, Uses *uses) {
    size_t count = 0;
    Status status = CUDA_SUCCESS;
    if (!graph || bare.cuGraphGetNodes(graph, NULL, &count) != 0 || count == 0)
        return status;
    CUgraphNode *nodes = (CUgraphNode *)calloc(count, sizeof(CUgraphNode));
    if (!nodes)
        return CUDA_ERROR_OUT_OF_MEMORY;
    count = bare.cuGraphGetNodes(graph, nodes, &count) == CUDA_SUCCESS ? count : 0;
    for (size_t i = 0; i < count && status == CUDA_SUCCESS; i++) {
        CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
        CUDA_MEM_ALLOC_NODE_PARAMS node;
        CUgraph child = NULL;
        bare.cuGraphNodeGetType(nodes[i], &type);
        if (type == CU_GRAPH_NODE_TYPE_MEM_ALLOC &&
            bare.cuGraphMemAllocNodeGetParams(nodes[i], &node) == 0)
            status =
                add_use(uses, (Use){node.dptr, node.bytesize, device_at(node.poolProps.location)});
        else if (type == CU_GRAPH_NODE_TYPE_MEM_FREE &&
                 bare.cuGraphMemFreeNodeGetParams(nodes[i], &node.dptr) == 0)
            status = add_use(uses, (Use){node.dptr, 0, UNSEEN_DEVICE});
        else if (type == CU_GRAPH_NODE_TYPE_GRAPH &&
                 bare.cuGraphChildGraphNodeGetGraph(nodes[i], &child) == 0)
            status = collect_uses(child, uses);
    }
    free((void *)nodes);
    return status;
}

/* At one address, the frees come first and the largest allocation last. */
static int by_start_and_size(const void *one, const void *other) {
    const Use *first = one;
    const Use *second = other;
    if (first->start != second->start)
        return first->start < second->start ? -1 : 1;
    return (first->size > second->size) - (first->size < second->size);
}

/* Allocations that never live together share their addresses, so the need is the size of the
   union. */
static GraphNeed need_on(int device, const Uses *uses) {
    size_t all = 0;
    size_t lasting = 0;
    size_t frees = 0;
    CUdeviceptr reached = 0;
    for (const Use *use = uses->items; use < uses->items + uses->count; use++) {
        frees = (use > uses->items && use[-1].start == use->start ? frees : 0) + (use->size == 0);
        if (use->device != device)
            continue;
        const CUdeviceptr start = use->start > reached ? use->start : reached;
        reached = use->start + use->size > reached ? use->start + use->size : reached;
        all += reached - start;
        if (frees > 0)
            frees--;
        else
            lasting += use->size;
    }
    all = rounded_up(all, POOL_STEP);
    lasting = lasting < all ? rounded_up(lasting, POOL_STEP) : all;
    return (GraphNeed){lasting, all - lasting};
}

typedef struct {
    uint64_t devices;
    size_t lasting[MOST_BUDGETS];
} Promises;

static Status make_promises(CUgraph graph, Promises *made) {
    Uses uses = {0};
    Status status = collect_uses(graph, &uses);
    if (uses.devices)
        qsort(uses.items, uses.count, sizeof *uses.items, by_start_and_size);
    for (; status == CUDA_SUCCESS && uses.devices; uses.devices &= uses.devices - 1) {
        const int device = __builtin_ctzll(uses.devices);
        const GraphNeed need = need_on(device, &uses);
        if (promise_to_graph(device, need)) {
            made->devices |= 1ULL << device;
            made->lasting[device] = need.lasting;
        } else {
            status = CUDA_ERROR_OUT_OF_MEMORY;
        }
    }
    free(uses.items);
    return status;
}

/* By graph and device: the lasting need, and the context. It is under the lock of the budgets. */
static Table kept_promises;

static uint64_t key_of(CUgraphExec exec, int device) {
    return (uintptr_t)exec * MOST_BUDGETS + device;
}

static CUresult keep_promises(CUresult result, const CUgraphExec *exec, const Promises *made) {
    for (uint64_t devices = made->devices; devices; devices &= devices - 1) {
        const int device = __builtin_ctzll(devices);
        CUcontext context = NULL;
        if (result != CUDA_SUCCESS) {
            withdraw_promise(device, made->lasting[device]);
            continue;
        }
        bare.cuCtxGetCurrent(&context);
        lock_budgets();
        table_add(&kept_promises,
                  (Entry){key_of(*exec, device), made->lasting[device], (uintptr_t)context});
        unlock_budgets();
    }
    return result;
}

#define INSTANTIATES(symbol, ...)                                                                  \
    HOOK(symbol, CUgraphExec *exec, CUgraph graph, DECLARATIONS(__VA_ARGS__)) {                    \
        Promises made = {0};                                                                       \
        const CUresult refusal = make_promises(graph, &made);                                      \
        return keep_promises(refusal ? refusal : NEXT(symbol)(exec, graph, NAMES_OF(__VA_ARGS__)), \
                             exec, &made);                                                         \
    }

INSTANTIATES(cuGraphInstantiateWithFlags, (unsigned long long, flags))
INSTANTIATES(cuGraphInstantiateWithParams, (CUDA_GRAPH_INSTANTIATE_PARAMS *, parameters))
INSTANTIATES(cuGraphInstantiateWithParams_ptsz, (CUDA_GRAPH_INSTANTIATE_PARAMS *, parameters))

/* It lets go of the lock meanwhile. */
static void withdraw(Entry *entry) {
    const Entry promise = *entry;
    table_remove(&kept_promises, entry);
    unlock_budgets();
    withdraw_promise((int)(promise.key % MOST_BUDGETS), promise.value);
    lock_budgets();
}

/* What the graph has taken so far stays counted, as the driver reports it. */
HOOK(cuGraphExecDestroy, CUgraphExec exec) {
    lock_budgets();
    for (int device = 0; exec && kept_promises.count > 0 && device < MOST_BUDGETS; device++) {
        Entry *entry = table_find(&kept_promises, key_of(exec, device));
        if (entry)
            withdraw(entry);
    }
    unlock_budgets();
    return NEXT(cuGraphExecDestroy)(exec);
}

void withdraw_promises_of(CUcontext context) {
    lock_budgets();
    for (size_t at = 0; at < kept_promises.capacity;) {
        Entry *entry = &kept_promises.entries[at];
        if (entry->key && entry->extra == (uintptr_t)context)
            withdraw(entry);
        else
            at++;
    }
    unlock_budgets();
}
