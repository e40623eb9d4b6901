/* Capturing over an existing graph, with a callback for each node that differs. */
#include "api/variants.h"
#include "convert/recapture_callback.h"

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
