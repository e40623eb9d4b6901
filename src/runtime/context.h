/* Gives a thread a context to work in. We keep no current context of our own, and always ask the
   driver. */
#ifndef RUNTIME_CONTEXT_H
#define RUNTIME_CONTEXT_H

#include "runtime/device_order.h"
#include "runtime/thread_state.h"

enum {
    CHECKED_CONTEXTS = 64
};

/* The ids of contexts that need no set-up, indexed by id modulo the size. The table is shared by
   all threads, because that is quicker to reach than thread-local storage. */
extern _Atomic ContextId checked_contexts[CHECKED_CONTEXTS];

Status context_establish(Status reason, ContextId id);
Status bind_primary(int device);

static inline bool is_checked(ContextId id) {
    return checked_contexts[id % CHECKED_CONTEXTS] == id;
}

/* Keeps the current context if it is alive, else binds a primary one. */
static inline Status context_bind(void) {
    ContextId id = 0;
    TRY(runtime_init());
    const Status status = driver.cuCtxGetId(NULL, &id);
    return __builtin_expect(status == 0 && is_checked(id), 1) ? 0 : context_establish(status, id);
}

/* Binds the device's primary context in place of the current one. */
static inline Status context_select(int device) {
    ContextId id = 0;
    TRY(check_device(device));
    if (driver.cuCtxGetId(NULL, &id) != CUDA_SUCCESS || id != runtime.devices[device].primary_id)
        TRY(bind_primary(device));
    /* With one device there is no choice to remember. */
    if (runtime.device_count > 1) {
        this_thread.device = device;
        this_thread.chose_device = true;
    }
    return cudaSuccess;
}

/* Finds the thread's device, or the one that it would use. Creates no context. */
static inline Status context_device(int *device) {
    const Status status = driver.cuCtxGetDevice(device);
    if (status != CUDA_ERROR_INVALID_CONTEXT)
        return status;
    *device = this_thread.chose_device ? this_thread.device : device_by_rank(0);
    return cudaSuccess;
}

/* Like context_device, but returns cudaErrorIncompatibleDriverContext if the current context is not
   a primary one. */
Status context_primary_device(int *device);

#endif
