/* Queries about a stream or a context, shared by copies and waits. */
#ifndef DRIVER_STREAMS_H
#define DRIVER_STREAMS_H

#include "driver/driver.h"

static inline bool may_be_capturing(CUstream stream) {
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    return bare.cuStreamIsCapturing(stream, &capture) != CUDA_SUCCESS ||
           capture != CU_STREAM_CAPTURE_STATUS_NONE;
}

/* Events and scheduling flags belong to the stream's context, which need not be the current one. */
static inline Status push_context_of(CUstream stream, CUcontext *context) {
    TRY(bare.cuStreamGetCtx(stream, context));
    return bare.cuCtxPushCurrent(*context);
}

static inline bool is_current_context(ContextId id) {
    ContextId current = 0;
    return bare.cuCtxGetId(NULL, &current) == CUDA_SUCCESS && current == id;
}

/* Returns NULL if it is not active. */
static inline CUcontext active_primary_context(int device) {
    CUcontext primary = NULL;
    unsigned flags = 0;
    int active = 0;
    if (bare.cuDevicePrimaryCtxGetState(device, &flags, &active) != 0 || !active ||
        bare.cuDevicePrimaryCtxRetain(&primary, device) != 0)
        return NULL;
    bare.cuDevicePrimaryCtxRelease_v2(device);
    return primary;
}

static inline void pop_context(void) {
    CUcontext popped = NULL;
    bare.cuCtxPopCurrent(&popped);
}

#endif
