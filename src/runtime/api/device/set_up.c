/* Setting up and resetting a device. */
#include "runtime/api/entry.h"
#include "runtime/device_order.h"
#include "runtime/primary.h"

/* Unbinds the thread, so that its next call chooses from the list. */
cudaError_t cudaSetValidDevices(int *devices, int count) {
    LOGGED(cudaSetValidDevices, devices, count);
    CHECK(runtime_init());
    REQUIRE(count >= 0 && count <= runtime.device_count && (devices || count == 0));
    for (int i = 0; i < count; i++)
        CHECK(check_device(devices[i]));
    CHECK(set_device_order(devices, count));
    this_thread.chose_device = false;
    return finish(driver.cuCtxSetCurrent(NULL));
}

cudaError_t cudaSetDeviceFlags(unsigned int flags) {
    LOGGED(cudaSetDeviceFlags, flags);
    const unsigned schedule = flags & cudaDeviceScheduleMask;
    int device = 0;
    CHECK(runtime_init());
    REQUIRE((flags & ~cudaDeviceMask) == 0 && (schedule & (schedule - 1)) == 0);
    CHECK(context_primary_device(&device));
    /* Binding may pass over a busy device, so only then is it known which one is meant. */
    CHECK(enter_context());
    CHECK(context_device(&device));
    /* A primary context always maps host memory, and the driver refuses to be told so. */
    return finish(driver.cuDevicePrimaryCtxSetFlags(device, flags & ~cudaDeviceMapHost));
}

cudaError_t cudaGetDeviceFlags(unsigned int *flags) {
    LOGGED(cudaGetDeviceFlags, flags);
    CUcontext current = NULL;
    int device = 0;
    int active = 0;
    CHECK(runtime_init());
    REQUIRE(flags);
    CHECK(driver.cuCtxGetCurrent(&current));
    if (current)
        return finish(driver.cuCtxGetFlags(flags));
    CHECK(context_device(&device));
    CHECK(driver.cuDevicePrimaryCtxGetState(device, flags, &active));
    *flags |= cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned int device_flags, unsigned int flags) {
    LOGGED(cudaInitDevice, device, device_flags, flags);
    CUcontext primary = NULL;
    CUcontext previous = NULL;
    CHECK(runtime_init());
    CHECK(check_device(device));
    CHECK(primary_acquire(device, &primary));
    if (!(flags & cudaInitDeviceFlagsAreValid))
        return cudaSuccess;
    CHECK(driver.cuCtxGetCurrent(&previous));
    CHECK(driver.cuCtxSetCurrent(primary));
    /* Bad flags leave the device bound, as they do in NVIDIA's runtime. */
    CHECK(cudaSetDeviceFlags(device_flags));
    return finish(driver.cuCtxSetCurrent(previous));
}

/* Only a primary context that is current is reset: the runtime keeps no state in any other. */
cudaError_t cudaDeviceReset(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaDeviceReset);
    CUcontext context = NULL;
    int device = 0;
    CHECK(runtime_init());
    CHECK(driver.cuCtxGetCurrent(&context));
    const Status status = context_primary_device(&device);
    if (!context || status == cudaErrorIncompatibleDriverContext)
        return cudaSuccess;
    CHECK(status);
    return finish(primary_reset(device));
}
