/* Gives a thread a context to work in. The driver's current context is the truth. */
#ifndef CORE_CONTEXT_H
#define CORE_CONTEXT_H

#include "core/device_order.h"
#include "core/thread_state.h"

Status context_establish(Status reason, ContextId id);

/* Keeps the current context if it is alive, else binds a primary one. */
static inline Status context_bind(void) {
    ContextId id = 0;
    TRY(runtime_init());
    const Status status = driver.cuCtxGetId(NULL, &id);
    return status == 0 && id == this_thread.checked_context ? 0 : context_establish(status, id);
}

/* Binds the device's primary context in place of the current one. */
Status context_select(int device);

/* The device that the thread works on, or would. Creates nothing. */
static inline Status context_device(int *device) {
    const Status status = driver.cuCtxGetDevice(device);
    if (status != CUDA_ERROR_INVALID_CONTEXT)
        return status;
    *device = this_thread.chose_device ? this_thread.device : device_by_rank(0);
    return cudaSuccess;
}

/* As context_device, but fails with 49 under a context that is not a primary one. */
Status context_primary_device(int *device);

#endif
