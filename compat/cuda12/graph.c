/* Graphs and captures, from before edges carried data. */
#include "api/entry.h"
#include "convert/node_parameters.h"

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

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count) {
    LOGGED(cudaGraphAddDependencies, graph, from, to, count);
    CHECK(enter_context());
    return finish(driver.cuGraphAddDependencies_v10000(graph, from, to, count));
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count) {
    LOGGED(cudaGraphRemoveDependencies, graph, from, to, count);
    CHECK(enter_context());
    return finish(driver.cuGraphRemoveDependencies_v10000(graph, from, to, count));
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *count) {
    LOGGED(cudaGraphGetEdges, graph, from, to, count);
    CHECK(enter_context());
    return finish(driver.cuGraphGetEdges_v10000(graph, from, to, count));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *dependencies,
                                         size_t *count) {
    LOGGED(cudaGraphNodeGetDependencies, node, dependencies, count);
    CHECK(enter_context());
    return finish(driver.cuGraphNodeGetDependencies_v10000(node, dependencies, count));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *dependents,
                                           size_t *count) {
    LOGGED(cudaGraphNodeGetDependentNodes, node, dependents, count);
    CHECK(enter_context());
    return finish(driver.cuGraphNodeGetDependentNodes_v10000(node, dependents, count));
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                size_t count, unsigned int flags) {
    LOGGED(cudaStreamUpdateCaptureDependencies, stream, dependencies, count, flags);
    CHECK(enter_context());
    return finish(
        driver.cuStreamUpdateCaptureDependencies_v11030(stream, dependencies, count, flags));
}
PTSZ_TWIN(cudaStreamUpdateCaptureDependencies,
          (cudaStream_t stream, cudaGraphNode_t *dependencies, size_t count, unsigned int flags),
          (stream, dependencies, count, flags))

cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                        unsigned long long *id, cudaGraph_t *graph,
                                        const cudaGraphNode_t **dependencies, size_t *count) {
    LOGGED(cudaStreamGetCaptureInfo_v2, stream, status, id, graph, dependencies, count);
    CHECK(enter_context());
    return finish(driver.cuStreamGetCaptureInfo_v11030(
        stream, (CUstreamCaptureStatus *)status, (cuuint64_t *)id, graph, dependencies, count));
}
PTSZ_TWIN(cudaStreamGetCaptureInfo_v2,
          (cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id,
           cudaGraph_t *graph, const cudaGraphNode_t **dependencies, size_t *count),
          (stream, status, id, graph, dependencies, count))

#undef cudaStreamGetCaptureInfo
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, enum cudaStreamCaptureStatus *,
                                     unsigned long long *);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *id) {
    LOGGED(cudaStreamGetCaptureInfo, stream, status, id);
    return cudaStreamGetCaptureInfo_v2(stream, status, id, NULL, NULL, NULL);
}
PTSZ_TWIN(cudaStreamGetCaptureInfo,
          (cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id),
          (stream, status, id))
