#include "runtime/context.h"

#include "os/settings.h"
#include "runtime/primary.h"

_Atomic ContextId checked_contexts[CHECKED_CONTEXTS];

static void note_checked(ContextId id) {
    if (!is_checked(id))
        checked_contexts[id % CHECKED_CONTEXTS] = id;
}

Status bind_primary(int device) {
    CUcontext context = NULL;
    TRY(primary_acquire(device, &context));
    TRY(driver.cuCtxSetCurrent(context));
    note_checked(runtime.devices[device].primary_id);
    return cudaSuccess;
}

/* A device in exclusive use by another process, or that prohibits compute work, is skipped. */
static Status bind_first_usable(void) {
    if (this_thread.chose_device)
        return bind_primary(this_thread.device);
    Status status = cudaErrorDevicesUnavailable;
    for (int rank = 0; device_by_rank(rank) >= 0 && status == cudaErrorDevicesUnavailable; rank++)
        status = bind_primary(device_by_rank(rank));
    return status;
}

/* Succeeds if the current context is the device's primary one, which the program may have bound
   itself. Otherwise returns cudaErrorIncompatibleDriverContext, or cudaErrorDeviceUninitialized if
   the context was destroyed. */
static Status check_current_is_primary(int device) {
    CUcontext current = NULL;
    ContextId id = 0;
    TRY(driver.cuCtxGetCurrent(&current));
    const bool destroyed = lacks_context(driver.cuCtxGetId(NULL, &id));
    CUcontext primary = runtime.devices[device].primary;
    if (!primary)
        TRY(destroyed ? primary_acquire(device, &primary) : primary_if_active(device, &primary));
    if (current == primary)
        return cudaSuccess;
    return destroyed ? cudaErrorDeviceUninitialized : cudaErrorIncompatibleDriverContext;
}

/* Any other error comes from a kernel fault, which the call itself will report if it should. */
Status context_establish(Status reason, ContextId id) {
    int device = 0;
    if (reason == CUDA_ERROR_INVALID_CONTEXT)
        return bind_first_usable();
    if (lacks_driver(reason))
        return reason;
    const Status asked = driver.cuCtxGetDevice(&device);
    if (asked != 0)
        return reason == 0 || lacks_context(reason) ? asked : reason;
    if (reason != 0 || id != runtime.devices[device].primary_id) {
        const Status status = check_current_is_primary(device);
        /* This restarts the context if it was reset, and takes our own reference if we have
           none. */
        if (status == 0)
            return bind_primary(device);
        if (status != cudaErrorIncompatibleDriverContext)
            return status;
    }
    /* The hook that makes a context sleep has not seen one that the program bound by itself. */
    CUcontext current = NULL;
    if (settings.wait != WAIT_SPIN && driver.cuCtxGetCurrent(&current) == 0)
        driver.cuCtxSetCurrent(current);
    note_checked(id);
    return cudaSuccess;
}

Status context_primary_device(int *device) {
    CUcontext current = NULL;
    TRY(driver.cuCtxGetCurrent(&current));
    TRY(context_device(device));
    return current ? check_current_is_primary(*device) : cudaSuccess;
}
