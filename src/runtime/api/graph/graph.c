/* Creating graphs, and reading and changing their nodes, edges and user objects. */
#include "runtime/api/forward.h"

FORWARD(cudaGraphCreate, NEEDS_CONTEXT, cuGraphCreate, (cudaGraph_t *, graph),
        (unsigned int, flags))

FORWARD(cudaGraphDestroy, NEEDS_CONTEXT, cuGraphDestroy, (cudaGraph_t, graph))

FORWARD(cudaGraphGetNodes, NEEDS_CONTEXT, cuGraphGetNodes, (cudaGraph_t, graph),
        (cudaGraphNode_t *, nodes), (size_t *, count))

FORWARD(cudaGraphNodeGetDependencies, NEEDS_CONTEXT, cuGraphNodeGetDependencies,
        (cudaGraphNode_t, node), (cudaGraphNode_t *, dependencies),
        (cudaGraphEdgeData *, edges, CUgraphEdgeData *), (size_t *, count))

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned int flags) {
    LOGGED(cudaGraphDebugDotPrint, graph, path, flags);
    CHECK(enter_context());
    return finish(
        driver.cuGraphDebugDotPrint(graph, path, flags | CU_GRAPH_DEBUG_DOT_FLAGS_RUNTIME_TYPES));
}

FORWARD(cudaGraphClone, NEEDS_CONTEXT, cuGraphClone, (cudaGraph_t *, clone),
        (cudaGraph_t, original))

FORWARD(cudaGraphNodeFindInClone, NEEDS_CONTEXT, cuGraphNodeFindInClone, (cudaGraphNode_t *, node),
        (cudaGraphNode_t, original), (cudaGraph_t, clone))

FORWARD(cudaGraphDestroyNode, NEEDS_CONTEXT, cuGraphDestroyNode, (cudaGraphNode_t, node))

FORWARD(cudaGraphGetRootNodes, NEEDS_CONTEXT, cuGraphGetRootNodes, (cudaGraph_t, graph),
        (cudaGraphNode_t *, nodes), (size_t *, count))

FORWARD(cudaGraphGetEdges, NEEDS_CONTEXT, cuGraphGetEdges, (cudaGraph_t, graph),
        (cudaGraphNode_t *, from), (cudaGraphNode_t *, to),
        (cudaGraphEdgeData *, edges, CUgraphEdgeData *), (size_t *, count))

FORWARD(cudaGraphNodeGetDependentNodes, NEEDS_CONTEXT, cuGraphNodeGetDependentNodes,
        (cudaGraphNode_t, node), (cudaGraphNode_t *, dependents),
        (cudaGraphEdgeData *, edges, CUgraphEdgeData *), (size_t *, count))

FORWARD(cudaGraphAddDependencies, NEEDS_CONTEXT, cuGraphAddDependencies, (cudaGraph_t, graph),
        (const cudaGraphNode_t *, from), (const cudaGraphNode_t *, to),
        (const cudaGraphEdgeData *, edges, const CUgraphEdgeData *), (size_t, count))

FORWARD(cudaGraphRemoveDependencies, NEEDS_CONTEXT, cuGraphRemoveDependencies, (cudaGraph_t, graph),
        (const cudaGraphNode_t *, from), (const cudaGraphNode_t *, to),
        (const cudaGraphEdgeData *, edges, const CUgraphEdgeData *), (size_t, count))

FORWARD(cudaGraphGetId, NEEDS_CONTEXT, cuGraphGetId_v13010, (cudaGraph_t, graph),
        (unsigned int *, id))

FORWARD(cudaGraphNodeGetContainingGraph, NEEDS_CONTEXT, cuGraphNodeGetContainingGraph_v13010,
        (cudaGraphNode_t, node), (cudaGraph_t *, graph))

FORWARD(cudaGraphNodeGetLocalId, NEEDS_CONTEXT, cuGraphNodeGetLocalId_v13010,
        (cudaGraphNode_t, node), (unsigned int *, id))

FORWARD(cudaGraphNodeGetToolsId, NEEDS_CONTEXT, cuGraphNodeGetToolsId_v13010,
        (cudaGraphNode_t, node), (unsigned long long *, id))

FORWARD(cudaUserObjectCreate, NEEDS_DRIVER, cuUserObjectCreate, (cudaUserObject_t *, object),
        (void *, data), (cudaHostFn_t, destroy), (unsigned int, references), (unsigned int, flags))

FORWARD(cudaUserObjectRetain, NEEDS_DRIVER, cuUserObjectRetain, (cudaUserObject_t, object),
        (unsigned int, count))

FORWARD(cudaUserObjectRelease, NEEDS_DRIVER, cuUserObjectRelease, (cudaUserObject_t, object),
        (unsigned int, count))

FORWARD(cudaGraphRetainUserObject, NEEDS_DRIVER, cuGraphRetainUserObject, (cudaGraph_t, graph),
        (cudaUserObject_t, object), (unsigned int, count), (unsigned int, flags))

FORWARD(cudaGraphReleaseUserObject, NEEDS_DRIVER, cuGraphReleaseUserObject, (cudaGraph_t, graph),
        (cudaUserObject_t, object), (unsigned int, count))
