/* The parameters of copy and fill nodes. A new node follows the last, whatever it depends on. */
#include "model.h"

static CUresult set_copy(CUgraphNode node, const CUDA_MEMCPY3D *box) {
    Work work;
    VALID(node && box->WidthInBytes);
    TRY(plan_copy(box, &work));
    node->work = work;
    return CUDA_SUCCESS;
}

CUresult cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_MEMCPY3D *box, CUcontext context) {
    struct CUgraphNode_st made;
    ENTER();
    VALID(node && graph && (dependencies || !count) && context == current_context());
    TRY(set_copy(&made, box));
    *node = append_node(graph, made.work);
    return CUDA_SUCCESS;
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *box) {
    ENTER();
    return set_copy(node, box);
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMCPY3D *box, CUcontext context) {
    ENTER();
    VALID(exec && context == current_context());
    return set_copy(node, box);
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *box) {
    ENTER();
    VALID(node && node->work.type == CU_GRAPH_NODE_TYPE_MEMCPY);
    *box = node->work.copy;
    return CUDA_SUCCESS;
}

CUresult cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                        const CUgraphEdgeData *edges, size_t count, CUgraphNodeParams *given) {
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
