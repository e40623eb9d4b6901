/* Capturing over an existing graph, with a callback for each node that differs. */
#include "api/node_parameters.h"

#include <stdlib.h>

typedef struct Listener {
    struct cudaGraphRecaptureCallbackData callback;
    struct Listener *next;
} Listener;

/* Nothing tells us when the driver is done with a callback, so each distinct one is kept. */
static Listener *find_listener(const struct cudaGraphRecaptureCallbackData *callback) {
    static _Atomic(Listener *) listeners;
    Listener *listener = listeners;
    for (; listener; listener = listener->next)
        if (listener->callback.callbackFunc == callback->callbackFunc &&
            listener->callback.userData == callback->userData)
            return listener;
    listener = malloc(sizeof *listener);
    if (!listener)
        return NULL;
    *listener = (Listener){*callback, listeners};
    while (!atomic_compare_exchange_weak(&listeners, &listener->next, listener))
        continue;
    return listener;
}

static CUresult relay(void *listener, CUgraphNode node, const CUgraphNodeParams *before,
                      const CUgraphNodeParams *after, int status) {
    const struct cudaGraphRecaptureCallbackData *callback = &((Listener *)listener)->callback;
    struct cudaGraphNodeParams original;
    struct cudaGraphNodeParams recaptured;
    if (before)
        TRY(from_driver_node(before, &original));
    if (after)
        TRY(from_driver_node(after, &recaptured));
    return (CUresult)callback->callbackFunc(callback->userData, node, before ? &original : NULL,
                                            after ? &recaptured : NULL,
                                            (enum cudaGraphRecaptureStatus)status);
}

cudaError_t cudaStreamBeginRecaptureToGraph(cudaStream_t stream, enum cudaStreamCaptureMode mode,
                                            cudaGraph_t graph,
                                            struct cudaGraphRecaptureCallbackData *callback) {
    LOGGED(cudaStreamBeginRecaptureToGraph, stream, mode, graph, callback);
    Listener *listener = NULL;
    CHECK(enter_context());
    if (callback && callback->callbackFunc) {
        listener = find_listener(callback);
        CHECK(listener ? cudaSuccess : cudaErrorMemoryAllocation);
    }
    return finish(driver.cuStreamBeginRecaptureToGraph_v13030(stream, mode, graph,
                                                              listener ? relay : NULL, listener));
}
PTSZ_TWIN(cudaStreamBeginRecaptureToGraph,
          (cudaStream_t stream, enum cudaStreamCaptureMode mode, cudaGraph_t graph,
           struct cudaGraphRecaptureCallbackData *callback),
          (stream, mode, graph, callback))
