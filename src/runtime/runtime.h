/* One-time initialisation: the driver and the list of devices. */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include "driver/driver.h"
#include "driver/front.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    CACHE_LINE = 64
};

typedef struct {
    pthread_mutex_t lock;         /* held to retain or reset the primary context */
    _Atomic(CUcontext) primary;   /* null until first retained; the handle outlives resets */
    _Atomic ContextId primary_id; /* its id when we took our reference, or 0 */
    struct cudaDeviceProp properties;
} Device;

typedef struct {
    atomic_bool ready;
    bool forked; /* this process is a child of the one that initialised */
    int device_count;
    Device *devices; /* by ordinal, which is also the driver's CUdevice */
    __typeof__(cudartLiteGetFrontCounter) *front_counter; /* NULL without a driver front */
    /* NULL unless that front is the recorder. */
    _Atomic(__typeof__(cudartLiteRuntimeCallBegins) *) call_begins;
    _Atomic(__typeof__(cudartLiteRuntimeCallEnds) *) call_ends;
} Runtime;

extern INTERNAL Runtime runtime;

INTERNAL Status runtime_start(void);
/* Returns why the runtime could not start, or NULL if it started. */
const char *runtime_explain_start(void);

/* A failure is permanent, and the same in every thread. */
static inline Status runtime_init(void) {
    return atomic_load_explicit(&runtime.ready, memory_order_acquire) ? 0 : runtime_start();
}

static inline Status check_device(int ordinal) {
    return ordinal >= 0 && ordinal < runtime.device_count ? cudaSuccess : cudaErrorInvalidDevice;
}

#endif
