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

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned int flags) {
    CHECK(enter_context());
    return finish(
        driver.cuGraphDebugDotPrint(graph, path, flags | CU_GRAPH_DEBUG_DOT_FLAGS_RUNTIME_TYPES));
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t original) {
    CHECK(enter_context());
    return finish(driver.cuGraphClone(clone, original));
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
    CHECK(enter_context());
    return finish(driver.cuGraphNodeFindInClone(node, original, clone));
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
    CHECK(enter_context());
    return finish(driver.cuGraphDestroyNode(node));
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    CHECK(enter_context());
    return finish(driver.cuGraphGetRootNodes(graph, nodes, count));
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edges, size_t *count) {
    CHECK(enter_context());
    return finish(driver.cuGraphGetEdges(graph, from, to, (CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *dependents,
                                           cudaGraphEdgeData *edges, size_t *count) {
    CHECK(enter_context());
    return finish(
        driver.cuGraphNodeGetDependentNodes(node, dependents, (CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                     size_t count) {
    CHECK(enter_context());
    return finish(
        driver.cuGraphAddDependencies(graph, from, to, (const CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                        size_t count) {
    CHECK(enter_context());
    return finish(
        driver.cuGraphRemoveDependencies(graph, from, to, (const CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphGetId(cudaGraph_t graph, unsigned int *id) {
    CHECK(enter_context());
    return finish(driver.cuGraphGetId_v13010(graph, id));
}

cudaError_t cudaGraphNodeGetContainingGraph(cudaGraphNode_t node, cudaGraph_t *graph) {
    CHECK(enter_context());
    return finish(driver.cuGraphNodeGetContainingGraph_v13010(node, graph));
}

cudaError_t cudaGraphNodeGetLocalId(cudaGraphNode_t node, unsigned int *id) {
    CHECK(enter_context());
    return finish(driver.cuGraphNodeGetLocalId_v13010(node, id));
}

cudaError_t cudaGraphNodeGetToolsId(cudaGraphNode_t node, unsigned long long *id) {
    CHECK(enter_context());
    return finish(driver.cuGraphNodeGetToolsId_v13010(node, id));
}
