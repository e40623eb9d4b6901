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

static Table promises_by_graph; /* with their contexts; under the lock of the budgets */

static void withdraw_all(Promises *promises) {
    for (int device = 0; promises && device < MOST_BUDGETS; device++)
        if (promises->devices >> device & 1)
            withdraw_promise(device, promises->lasting[device]);
    free(promises);
}

/* Leaves `made` NULL for a graph that allocates nothing. */
static Status make_promises(CUgraph graph, Promises **made) {
    Uses uses = {0};
    Status status = collect_uses(graph, &uses);
    if (status == CUDA_SUCCESS && uses.devices) {
        qsort(uses.items, uses.count, sizeof *uses.items, by_start_and_size);
        *made = calloc(1, sizeof **made);
    }
    for (; status == CUDA_SUCCESS && uses.devices; uses.devices &= uses.devices - 1) {
        const int device = __builtin_ctzll(uses.devices);
        const GraphNeed need = need_on(device, &uses);
        if (*made && promise_to_graph(device, need)) {
            (*made)->devices |= 1ULL << device;
            (*made)->lasting[device] = need.lasting;
        } else {
            status = CUDA_ERROR_OUT_OF_MEMORY;
        }
    }
    free(uses.items);
    return status;
}

static CUresult keep_promises(CUresult result, const CUgraphExec *exec, Promises *promises) {
    if (result != CUDA_SUCCESS) {
        withdraw_all(promises);
    } else if (promises) {
        CUcontext context = NULL;
        bare.cuCtxGetCurrent(&context);
        lock_budgets();
        table_add(&promises_by_graph,
                  (Entry){(uintptr_t)*exec, (uintptr_t)promises, (uintptr_t)context});
        unlock_budgets();
    }
    return result;
}

#define INSTANTIATES(symbol, ...)                                                                  \
    HOOK(symbol, CUgraphExec *exec, CUgraph graph, DECLARATIONS(__VA_ARGS__)) {                    \
        Promises *promises = NULL;                                                                 \
        const CUresult refusal = make_promises(graph, &promises);                                  \
        return keep_promises(refusal ? refusal : NEXT(symbol)(exec, graph, NAMES_OF(__VA_ARGS__)), \
                             exec, promises);                                                      \
    }

INSTANTIATES(cuGraphInstantiateWithFlags, (unsigned long long, flags))
INSTANTIATES(cuGraphInstantiateWithParams, (CUDA_GRAPH_INSTANTIATE_PARAMS *, parameters))
INSTANTIATES(cuGraphInstantiateWithParams_ptsz, (CUDA_GRAPH_INSTANTIATE_PARAMS *, parameters))

/* Unlocks the budgets. */
static Promises *take_out(Entry *entry) {
    Promises *promises = entry ? (Promises *)(uintptr_t)entry->value : NULL;
    if (entry)
        table_remove(&promises_by_graph, entry);
    unlock_budgets();
    return promises;
}

HOOK(cuGraphExecDestroy, CUgraphExec exec) {
    lock_budgets();
    Promises *promises = take_out(table_find(&promises_by_graph, (uintptr_t)exec));
    const CUresult result = NEXT(cuGraphExecDestroy)(exec);
    withdraw_all(promises);
    return result;
}

void withdraw_promises_of(CUcontext context) {
    lock_budgets();
    for (size_t at = 0; at < promises_by_graph.capacity;) {
        Entry *entry = &promises_by_graph.entries[at];
        if (entry->key && entry->extra == (uintptr_t)context) {
            withdraw_all(take_out(entry));
            lock_budgets();
        } else {
            at++;
        }
    }
    unlock_budgets();
}
