#include "runtime/primary.h"

#include "observe/call_log.h"
#include "observe/log.h"

static Status is_active(int ordinal, int *active) {
    unsigned flags = 0;
    return driver.cuDevicePrimaryCtxGetState(ordinal, &flags, active);
}

/* The driver keeps a handle across resets, but the context gets a new id each time. After a kernel
   fault the id cannot be read, and the context must not be released while it is active. */
static bool reference_is_live(int ordinal) {
    const Device *device = &runtime.devices[ordinal];
    const ContextId held = device->primary_id;
    ContextId id = 0;
    int active = 0;
    if (held == 0)
        return false;
    const Status status = driver.cuCtxGetId(device->primary, &id);
    if (status == 0 || lacks_context(status))
        return id == held;
    return is_active(ordinal, &active) == 0 && active;
}

/* Any failure without a cause of its own, such as an earlier fault, means that the device is
   unavailable. */
static Status retain(int ordinal, CUcontext *context) {
    const Status status = driver.cuDevicePrimaryCtxRetain(context, ordinal);
    const bool specific = status == 0 || status == CUDA_ERROR_OUT_OF_MEMORY ||
                          status == CUDA_ERROR_ECC_UNCORRECTABLE ||
                          status == cudaErrorCallRequiresNewerDriver || lacks_driver(status);
    return specific ? status : cudaErrorDevicesUnavailable;
}

static Status renew_reference(int ordinal, Device *device) {
    CUcontext context = NULL;
    ContextId id = 0;
    /* A reset through the driver leaves our old reference in place, so drop it. If another module
       has restarted the context since, that module's reference keeps it alive. */
    if (atomic_exchange(&device->primary_id, 0) != 0)
        driver.cuDevicePrimaryCtxRelease(ordinal);
    TRY(retain(ordinal, &context));
    const Status status = driver.cuCtxGetId(context, &id);
    if (status != 0) {
        driver.cuDevicePrimaryCtxRelease(ordinal);
        return status;
    }
    device->primary = context;
    device->primary_id = id;
    return cudaSuccess;
}

Status primary_acquire(int ordinal, CUcontext *context) {
    Device *device = &runtime.devices[ordinal];
    Status status = cudaSuccess;
    if (!reference_is_live(ordinal)) {
        /* In a forked child, the lock may be held for ever. */
        if (runtime.forked)
            return cudaErrorInitializationError;
        pthread_mutex_lock(&device->lock);
        const bool renewing = !reference_is_live(ordinal);
        int was_active = 0;
        if (renewing && logs(LOG_INFO))
            is_active(ordinal, &was_active);
        if (renewing)
            status = renew_reference(ordinal, device);
        pthread_mutex_unlock(&device->lock);
        if (renewing && status == 0 && logs(LOG_INFO))
            log_context(ordinal, !was_active);
    }
    *context = device->primary;
    return status;
}

Status primary_if_active(int ordinal, CUcontext *context) {
    int active = 0;
    *context = NULL;
    TRY(is_active(ordinal, &active));
    return active ? primary_acquire(ordinal, context) : cudaSuccess;
}

Status primary_check_inactive(int ordinal) {
    int active = 0;
    TRY(check_device(ordinal));
    TRY(is_active(ordinal, &active));
    return active ? cudaErrorSetOnActiveProcess : cudaSuccess;
}

Status primary_reset(int ordinal) {
    Device *device = &runtime.devices[ordinal];
    pthread_mutex_lock(&device->lock);
    const Status status = driver.cuDevicePrimaryCtxReset(ordinal);
    if (status == 0 && atomic_exchange(&device->primary_id, 0) != 0)
        driver.cuDevicePrimaryCtxRelease(ordinal);
    pthread_mutex_unlock(&device->lock);
    return status;
}
