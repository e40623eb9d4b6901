/* All that the runtime keeps for a thread. It starts zeroed and needs no set-up. */
#ifndef CORE_THREAD_STATE_H
#define CORE_THREAD_STATE_H

#include "core/runtime.h"

typedef struct {
    cudaError_t last_error;
    int device; /* chosen by cudaSetDevice; matters only while no context is current */
    bool chose_device;
    ContextId checked_context; /* the last one found to need no work from us */
} ThreadState;

extern _Thread_local ThreadState this_thread;

cudaError_t record_failure(Status status);

/* Turns an outcome into an entry point's result, and keeps a failure as the last error. */
static inline cudaError_t finish(Status status) {
    return status == 0 ? cudaSuccess : record_failure(status);
}

#endif
