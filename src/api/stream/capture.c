/* Recording a stream's work as a graph. */
#include "api/entry.h"

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    LOGGED(cudaStreamBeginCapture, stream, mode);
    CHECK(enter_context());
    return finish(driver.cuStreamBeginCapture(stream, (CUstreamCaptureMode)mode));
}
PTSZ_TWIN(cudaStreamBeginCapture, (cudaStream_t stream, enum cudaStreamCaptureMode mode),
          (stream, mode))

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          enum cudaStreamCaptureMode mode) {
    LOGGED(cudaStreamBeginCaptureToGraph, stream, graph, dependencies, edges, count, mode);
    CHECK(enter_context());
    return finish(driver.cuStreamBeginCaptureToGraph(stream, graph, dependencies,
                                                     (const CUgraphEdgeData *)edges, count,
                                                     (CUstreamCaptureMode)mode));
}
PTSZ_TWIN(cudaStreamBeginCaptureToGraph,
          (cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
           const cudaGraphEdgeData *edges, size_t count, enum cudaStreamCaptureMode mode),
          (stream, graph, dependencies, edges, count, mode))

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    LOGGED(cudaStreamEndCapture, stream, graph);
    CHECK(enter_context());
    return finish(driver.cuStreamEndCapture(stream, graph));
}
PTSZ_TWIN(cudaStreamEndCapture, (cudaStream_t stream, cudaGraph_t *graph), (stream, graph))

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    LOGGED(cudaStreamIsCapturing, stream, status);
    CHECK(enter_context());
    return finish(driver.cuStreamIsCapturing(stream, (CUstreamCaptureStatus *)status));
}
PTSZ_TWIN(cudaStreamIsCapturing, (cudaStream_t stream, enum cudaStreamCaptureStatus *status),
          (stream, status))

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies,
                                     const cudaGraphEdgeData **edges, size_t *count) {
    LOGGED(cudaStreamGetCaptureInfo, stream, status, id, graph, dependencies, edges, count);
    CHECK(enter_context());
    return finish(driver.cuStreamGetCaptureInfo(stream, (CUstreamCaptureStatus *)status,
                                                (cuuint64_t *)id, graph, dependencies,
                                                (const CUgraphEdgeData **)edges, count));
}
PTSZ_TWIN(cudaStreamGetCaptureInfo,
          (cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id,
           cudaGraph_t *graph, const cudaGraphNode_t **dependencies,
           const cudaGraphEdgeData **edges, size_t *count),
          (stream, status, id, graph, dependencies, edges, count))

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                const cudaGraphEdgeData *edges, size_t count,
                                                unsigned int flags) {
    LOGGED(cudaStreamUpdateCaptureDependencies, stream, dependencies, edges, count, flags);
    CHECK(enter_context());
    return finish(driver.cuStreamUpdateCaptureDependencies(
        stream, dependencies, (const CUgraphEdgeData *)edges, count, flags));
}
PTSZ_TWIN(cudaStreamUpdateCaptureDependencies,
          (cudaStream_t stream, cudaGraphNode_t *dependencies, const cudaGraphEdgeData *edges,
           size_t count, unsigned int flags),
          (stream, dependencies, edges, count, flags))

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
    LOGGED(cudaThreadExchangeStreamCaptureMode, mode);
    CHECK(enter_context());
    REQUIRE(mode);
    return finish(driver.cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)mode));
}
