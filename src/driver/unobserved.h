/* Surrounds our own work, which the program must not notice. It relaxes the capture mode, because
   our queries and pinning would invalidate another thread's global capture. It also disables
   cancellation, because the thread may hold a buffer, or workers may be using its memory. */
#ifndef DRIVER_UNOBSERVED_H
#define DRIVER_UNOBSERVED_H

#include "driver/driver.h"

#include <pthread.h>

typedef struct {
    CUstreamCaptureMode capture_mode;
    int cancel_state;
} Observed;

static inline Status begin_unobserved(Observed *saved) {
    saved->capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    TRY(bare.cuThreadExchangeStreamCaptureMode(&saved->capture_mode));
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved->cancel_state);
    return CUDA_SUCCESS;
}

static inline void end_unobserved(Observed *saved) {
    pthread_setcancelstate(saved->cancel_state, NULL);
    bare.cuThreadExchangeStreamCaptureMode(&saved->capture_mode);
}

#endif
