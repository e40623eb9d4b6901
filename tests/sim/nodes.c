/* The parameters of copy, fill, signal, memory and child nodes. A new node follows the last,
   whatever it depends on. */
#include "model.h"

static CUresult set_copy(CUgraphNode node, const CUDA_MEMCPY3D *box) {
    Work work;
    VALID(node && box->WidthInBytes);
    TRY(plan_copy(box, &work));
    node->work = work;
    return CUDA_SUCCESS;
}

static CUcontext owner_of(const CUDA_MEMCPY3D *box) {
    const Allocation *memory = find_allocation(
        box->dstMemoryType == CU_MEMORYTYPE_DEVICE ? box->dstDevice : box->srcDevice);
    return memory ? memory->context : NULL;
}

CUresult cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_MEMCPY3D *box, CUcontext context) {
    struct CUgraphNode_st made;
    ENTER();
    VALID(node && graph && (dependencies || !count) && context == current_context());
    TRY(set_copy(&made, box));
    *node = append_node(graph, made.work);
    (*node)->owner = owner_of(box);
    return CUDA_SUCCESS;
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *box) {
    ENTER();
    return set_copy(node, box);
}

static bool is_one_row(const CUDA_MEMCPY3D *box) {
    return box->Height == 1 && box->Depth == 1;
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMCPY3D *box, CUcontext context) {
    ENTER();
    VALID(exec && context == exec->context && node && node->work.type == CU_GRAPH_NODE_TYPE_MEMCPY);
    VALID(is_one_row(box) && is_one_row(&node->work.copy));
    VALID(owner_of(box) == node->owner && box->dstMemoryType == node->work.copy.dstMemoryType);
    return set_copy(node, box);
}

static CUresult set_signals(Work *work, const CUDA_BATCH_MEM_OP_NODE_PARAMS *batch) {
    VALID(batch->count <= MOST_SIGNALS);
    for (unsigned i = 0; i < batch->count; i++) {
        const Allocation *memory = find_allocation(batch->paramArray[i].waitValue.address);
        VALID(memory && memory->kind <= REGISTERED && memory->context == batch->ctx);
        work->signals[i] = batch->paramArray[i];
    }
    work->signal_count = batch->count;
    return CUDA_SUCCESS;
}

CUresult cuGraphAddBatchMemOpNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                  size_t count, const CUDA_BATCH_MEM_OP_NODE_PARAMS *batch) {
    Work work = {.type = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP};
    ENTER();
    VALID(node && graph && (dependencies || !count));
    TRY(set_signals(&work, batch));
    *node = append_node(graph, work);
    return CUDA_SUCCESS;
}

CUresult cuGraphExecBatchMemOpNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                            const CUDA_BATCH_MEM_OP_NODE_PARAMS *batch) {
    ENTER();
    VALID(exec && node && batch->count == node->work.signal_count);
    return set_signals(&node->work, batch);
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *box) {
    ENTER();
    VALID(node && node->work.type == CU_GRAPH_NODE_TYPE_MEMCPY);
    *box = node->work.copy;
    return CUDA_SUCCESS;
}

/* It gets an address, but never any memory. */
CUresult cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *request) {
    static CUdeviceptr next_address = 1ULL << 40;
    ENTER();
    VALID(node && graph && (dependencies || !count) && request);
    request->dptr = next_address;
    next_address += request->bytesize;
    *node = append_node(graph, (Work){.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC});
    (*node)->allocation = *request;
    return CUDA_SUCCESS;
}

CUresult cuGraphAddMemFreeNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                               size_t count, CUdeviceptr address) {
    ENTER();
    VALID(node && graph && (dependencies || !count));
    *node = append_node(graph, (Work){.type = CU_GRAPH_NODE_TYPE_MEM_FREE});
    (*node)->allocation.dptr = address;
    return CUDA_SUCCESS;
}

CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *request) {
    ENTER();
    VALID(node && request && node->work.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC);
    *request = node->allocation;
    return CUDA_SUCCESS;
}

CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr *address) {
    ENTER();
    VALID(node && address && node->work.type == CU_GRAPH_NODE_TYPE_MEM_FREE);
    *address = node->allocation.dptr;
    return CUDA_SUCCESS;
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *child) {
    ENTER();
    VALID(node && child && node->child);
    *child = node->child;
    return CUDA_SUCCESS;
}

/* A child's work is not run. */
CUresult cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                        const CUgraphEdgeData *edges, size_t count, CUgraphNodeParams *given) {
    if (given->type == CU_GRAPH_NODE_TYPE_GRAPH) {
        ENTER();
        *node = append_node(graph, (Work){.type = given->type});
        (*node)->child = given->graph.graph;
        return CUDA_SUCCESS;
    }
    NEED(given->type == CU_GRAPH_NODE_TYPE_MEMCPY && !edges, NOT_SUPPORTED);
    return cuGraphAddMemcpyNode(node, graph, dependencies, count, &given->memcpy.copyParams,
                                given->memcpy.copyCtx);
}

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *given) {
    NEED(given->type == CU_GRAPH_NODE_TYPE_MEMCPY, NOT_SUPPORTED);
    return cuGraphMemcpyNodeSetParams(node, &given->memcpy.copyParams);
}

/* Without the address. */
CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *fill) {
    ENTER();
    VALID(node && fill && node->work.type == CU_GRAPH_NODE_TYPE_MEMSET);
    const Rows *rows = &node->work.rows;
    *fill = (CUDA_MEMSET_NODE_PARAMS){0, rows->to.pitch, rows->value, 1, rows->width, rows->height};
    return CUDA_SUCCESS;
}
