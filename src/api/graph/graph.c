/* Graphs as wholes, and their shape. */
#include "api/entry.h"

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned int flags) {
    LOGGED(cudaGraphCreate, graph, flags);
    CHECK(enter_context());
    return finish(driver.cuGraphCreate(graph, flags));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    LOGGED(cudaGraphDestroy, graph);
    CHECK(enter_context());
    return finish(driver.cuGraphDestroy(graph));
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    LOGGED(cudaGraphGetNodes, graph, nodes, count);
    CHECK(enter_context());
    return finish(driver.cuGraphGetNodes(graph, nodes, count));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *dependencies,
                                         cudaGraphEdgeData *edges, size_t *count) {
    LOGGED(cudaGraphNodeGetDependencies, node, dependencies, edges, count);
    CHECK(enter_context());
    return finish(
        driver.cuGraphNodeGetDependencies(node, dependencies, (CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned int flags) {
    LOGGED(cudaGraphDebugDotPrint, graph, path, flags);
    CHECK(enter_context());
    return finish(
        driver.cuGraphDebugDotPrint(graph, path, flags | CU_GRAPH_DEBUG_DOT_FLAGS_RUNTIME_TYPES));
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t original) {
    LOGGED(cudaGraphClone, clone, original);
    CHECK(enter_context());
    return finish(driver.cuGraphClone(clone, original));
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
    LOGGED(cudaGraphNodeFindInClone, node, original, clone);
    CHECK(enter_context());
    return finish(driver.cuGraphNodeFindInClone(node, original, clone));
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
    LOGGED(cudaGraphDestroyNode, node);
    CHECK(enter_context());
    return finish(driver.cuGraphDestroyNode(node));
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    LOGGED(cudaGraphGetRootNodes, graph, nodes, count);
    CHECK(enter_context());
    return finish(driver.cuGraphGetRootNodes(graph, nodes, count));
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edges, size_t *count) {
    LOGGED(cudaGraphGetEdges, graph, from, to, edges, count);
    CHECK(enter_context());
    return finish(driver.cuGraphGetEdges(graph, from, to, (CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *dependents,
                                           cudaGraphEdgeData *edges, size_t *count) {
    LOGGED(cudaGraphNodeGetDependentNodes, node, dependents, edges, count);
    CHECK(enter_context());
    return finish(
        driver.cuGraphNodeGetDependentNodes(node, dependents, (CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                     size_t count) {
    LOGGED(cudaGraphAddDependencies, graph, from, to, edges, count);
    CHECK(enter_context());
    return finish(
        driver.cuGraphAddDependencies(graph, from, to, (const CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                        size_t count) {
    LOGGED(cudaGraphRemoveDependencies, graph, from, to, edges, count);
    CHECK(enter_context());
    return finish(
        driver.cuGraphRemoveDependencies(graph, from, to, (const CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphGetId(cudaGraph_t graph, unsigned int *id) {
    LOGGED(cudaGraphGetId, graph, id);
    CHECK(enter_context());
    return finish(driver.cuGraphGetId_v13010(graph, id));
}

cudaError_t cudaGraphNodeGetContainingGraph(cudaGraphNode_t node, cudaGraph_t *graph) {
    LOGGED(cudaGraphNodeGetContainingGraph, node, graph);
    CHECK(enter_context());
    return finish(driver.cuGraphNodeGetContainingGraph_v13010(node, graph));
}

cudaError_t cudaGraphNodeGetLocalId(cudaGraphNode_t node, unsigned int *id) {
    LOGGED(cudaGraphNodeGetLocalId, node, id);
    CHECK(enter_context());
    return finish(driver.cuGraphNodeGetLocalId_v13010(node, id));
}

cudaError_t cudaGraphNodeGetToolsId(cudaGraphNode_t node, unsigned long long *id) {
    LOGGED(cudaGraphNodeGetToolsId, node, id);
    CHECK(enter_context());
    return finish(driver.cuGraphNodeGetToolsId_v13010(node, id));
}
