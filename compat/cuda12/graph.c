/* The forms of the graph and capture calls that have no edge data. */
#include "runtime/api/forward.h"
#include "runtime/convert/node_parameters.h"

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies, size_t count,
                             struct cudaGraphNodeParams *parameters) {
    LOGGED(cudaGraphAddNode, node, graph, dependencies, count, parameters);
    NodeParameters translated;
    CHECK(enter_context());
    CHECK(to_driver_node(parameters, &translated));
    CHECK(driver.cuGraphAddNode_v12020(node, graph, dependencies, count, &translated.driver));
    take_node_outputs(&translated, parameters);
    return cudaSuccess;
}

FORWARD(cudaGraphAddDependencies, NEEDS_CONTEXT, cuGraphAddDependencies_v10000,
        (cudaGraph_t, graph), (const cudaGraphNode_t *, from), (const cudaGraphNode_t *, to),
        (size_t, count))

FORWARD(cudaGraphRemoveDependencies, NEEDS_CONTEXT, cuGraphRemoveDependencies_v10000,
        (cudaGraph_t, graph), (const cudaGraphNode_t *, from), (const cudaGraphNode_t *, to),
        (size_t, count))

FORWARD(cudaGraphGetEdges, NEEDS_CONTEXT, cuGraphGetEdges_v10000, (cudaGraph_t, graph),
        (cudaGraphNode_t *, from), (cudaGraphNode_t *, to), (size_t *, count))

FORWARD(cudaGraphNodeGetDependencies, NEEDS_CONTEXT, cuGraphNodeGetDependencies_v10000,
        (cudaGraphNode_t, node), (cudaGraphNode_t *, dependencies), (size_t *, count))

FORWARD(cudaGraphNodeGetDependentNodes, NEEDS_CONTEXT, cuGraphNodeGetDependentNodes_v10000,
        (cudaGraphNode_t, node), (cudaGraphNode_t *, dependents), (size_t *, count))

FORWARD_WITH_PTSZ(cudaStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies_ptsz,
                  NEEDS_CONTEXT, cuStreamUpdateCaptureDependencies_v11030, (cudaStream_t, stream),
                  (cudaGraphNode_t *, dependencies), (size_t, count), (unsigned int, flags))

FORWARD_WITH_PTSZ(cudaStreamGetCaptureInfo_v2, cudaStreamGetCaptureInfo_v2_ptsz, NEEDS_CONTEXT,
                  cuStreamGetCaptureInfo_v11030, (cudaStream_t, stream),
                  (enum cudaStreamCaptureStatus *, status, CUstreamCaptureStatus *),
                  (unsigned long long *, id, cuuint64_t *), (cudaGraph_t *, graph),
                  (const cudaGraphNode_t **, dependencies), (size_t *, count))

#undef cudaStreamGetCaptureInfo
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, enum cudaStreamCaptureStatus *,
                                     unsigned long long *);
DEFINE_WITH_PTSZ(cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo_ptsz, (cudaStream_t, stream),
                 (enum cudaStreamCaptureStatus *, status), (unsigned long long *, id)) {
    return cudaStreamGetCaptureInfo_v2(stream, status, id, NULL, NULL, NULL);
}
