/* Recording a stream's work as a graph. */
#include "runtime/api/forward.h"
#include "runtime/convert/recapture_callback.h"

FORWARD_WITH_PTSZ(cudaStreamBeginCapture, cudaStreamBeginCapture_ptsz, NEEDS_CONTEXT,
                  cuStreamBeginCapture, (cudaStream_t, stream),
                  (enum cudaStreamCaptureMode, mode, CUstreamCaptureMode))

FORWARD_WITH_PTSZ(cudaStreamBeginCaptureToGraph, cudaStreamBeginCaptureToGraph_ptsz, NEEDS_CONTEXT,
                  cuStreamBeginCaptureToGraph, (cudaStream_t, stream), (cudaGraph_t, graph),
                  (const cudaGraphNode_t *, dependencies),
                  (const cudaGraphEdgeData *, edges, const CUgraphEdgeData *), (size_t, count),
                  (enum cudaStreamCaptureMode, mode, CUstreamCaptureMode))

FORWARD_WITH_PTSZ(cudaStreamEndCapture, cudaStreamEndCapture_ptsz, NEEDS_CONTEXT,
                  cuStreamEndCapture, (cudaStream_t, stream), (cudaGraph_t *, graph))

FORWARD_WITH_PTSZ(cudaStreamIsCapturing, cudaStreamIsCapturing_ptsz, NEEDS_CONTEXT,
                  cuStreamIsCapturing, (cudaStream_t, stream),
                  (enum cudaStreamCaptureStatus *, status, CUstreamCaptureStatus *))

FORWARD_WITH_PTSZ(cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo_ptsz, NEEDS_CONTEXT,
                  cuStreamGetCaptureInfo, (cudaStream_t, stream),
                  (enum cudaStreamCaptureStatus *, status, CUstreamCaptureStatus *),
                  (unsigned long long *, id, cuuint64_t *), (cudaGraph_t *, graph),
                  (const cudaGraphNode_t **, dependencies),
                  (const cudaGraphEdgeData **, edges, const CUgraphEdgeData **), (size_t *, count))

FORWARD_WITH_PTSZ(cudaStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies_ptsz,
                  NEEDS_CONTEXT, cuStreamUpdateCaptureDependencies, (cudaStream_t, stream),
                  (cudaGraphNode_t *, dependencies),
                  (const cudaGraphEdgeData *, edges, const CUgraphEdgeData *), (size_t, count),
                  (unsigned int, flags))

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
    LOGGED(cudaThreadExchangeStreamCaptureMode, mode);
    CHECK(enter_context());
    REQUIRE(mode);
    return finish(driver.cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)mode));
}

DEFINE_WITH_PTSZ(cudaStreamBeginRecaptureToGraph, cudaStreamBeginRecaptureToGraph_ptsz,
                 (cudaStream_t, stream), (enum cudaStreamCaptureMode, mode), (cudaGraph_t, graph),
                 (struct cudaGraphRecaptureCallbackData *, callback)) {
    RecaptureListener *listener = NULL;
    CHECK(enter_context());
    if (callback && callback->callbackFunc) {
        listener = find_recapture_listener(callback);
        CHECK(listener ? cudaSuccess : cudaErrorMemoryAllocation);
    }
    return finish(driver.cuStreamBeginRecaptureToGraph_v13030(
        stream, mode, graph, listener ? relay_recapture : NULL, listener));
}
