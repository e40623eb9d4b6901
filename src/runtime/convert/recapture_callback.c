#include "runtime/convert/recapture_callback.h"

#include "runtime/convert/node_parameters.h"

#include <stdatomic.h>
#include <stdlib.h>

struct RecaptureListener {
    struct cudaGraphRecaptureCallbackData callback;
    RecaptureListener *next;
};

/* Nothing tells us when the driver is done with a callback, so each distinct one is kept. */
RecaptureListener *find_recapture_listener(const struct cudaGraphRecaptureCallbackData *callback) {
    static _Atomic(RecaptureListener *) listeners;
    RecaptureListener *listener = listeners;
    for (; listener; listener = listener->next)
        if (listener->callback.callbackFunc == callback->callbackFunc &&
            listener->callback.userData == callback->userData)
            return listener;
    listener = malloc(sizeof *listener);
    if (!listener)
        return NULL;
    *listener = (RecaptureListener){*callback, listeners};
    while (!atomic_compare_exchange_weak(&listeners, &listener->next, listener))
        continue;
    return listener;
}

CUresult relay_recapture(void *listener, CUgraphNode node, const CUgraphNodeParams *before,
                         const CUgraphNodeParams *after, int status) {
    const struct cudaGraphRecaptureCallbackData *callback =
        &((RecaptureListener *)listener)->callback;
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
