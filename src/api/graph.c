/* Graphs as wholes, and their shape. */
#include "api/entry.h"

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned int flags) {
    CHECK(enter_context());
    return finish(driver.cuGraphCreate(graph, flags));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    CHECK(enter_context());
    return finish(driver.cuGraphDestroy(graph));
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    CHECK(enter_context());
    return finish(driver.cuGraphGetNodes(graph, nodes, count));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *dependencies,
                                         cudaGraphEdgeData *edges, size_t *count) {
    CHECK(enter_context());
    return finish(
        driver.cuGraphNodeGetDependencies(node, dependencies, (CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type) {
    CUgraphNodeType found = CU_GRAPH_NODE_TYPE_EMPTY;
    CHECK(enter_context());
    REQUIRE(type);
    CHECK(driver.cuGraphNodeGetType(node, &found));
    /* Only the driver can make such a node, and the runtime has no name for it. */
    if (found == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP)
        return finish(cudaErrorUnknown);
    *type = (enum cudaGraphNodeType)found;
    return cudaSuccess;
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned int flags) {
    CHECK(enter_context());
    return finish(
        driver.cuGraphDebugDotPrint(graph, path, flags | CU_GRAPH_DEBUG_DOT_FLAGS_RUNTIME_TYPES));
}
