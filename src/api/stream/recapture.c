/* Capturing over an existing graph, with a callback for each node that differs. */
#include "api/entry.h"
#include "convert/recapture_callback.h"

cudaError_t cudaStreamBeginRecaptureToGraph(cudaStream_t stream, enum cudaStreamCaptureMode mode,
                                            cudaGraph_t graph,
                                            struct cudaGraphRecaptureCallbackData *callback) {
    LOGGED(cudaStreamBeginRecaptureToGraph, stream, mode, graph, callback);
    RecaptureListener *listener = NULL;
    CHECK(enter_context());
    if (callback && callback->callbackFunc) {
        listener = find_recapture_listener(callback);
        CHECK(listener ? cudaSuccess : cudaErrorMemoryAllocation);
    }
    return finish(driver.cuStreamBeginRecaptureToGraph_v13030(
        stream, mode, graph, listener ? relay_recapture : NULL, listener));
}
PTSZ_TWIN(cudaStreamBeginRecaptureToGraph,
          (cudaStream_t stream, enum cudaStreamCaptureMode mode, cudaGraph_t graph,
           struct cudaGraphRecaptureCallbackData *callback),
          (stream, mode, graph, callback))
