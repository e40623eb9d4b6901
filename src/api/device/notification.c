/* What the driver reports unasked. */
#include "api/entry.h"

cudaError_t cudaDeviceRegisterAsyncNotification(int device, cudaAsyncCallback function, void *data,
                                                cudaAsyncCallbackHandle_t *handle) {
    LOGGED(cudaDeviceRegisterAsyncNotification, device, function, data, handle);
    CHECK(runtime_init());
    return finish(driver.cuDeviceRegisterAsyncNotification(device, (CUasyncCallback)function, data,
                                                           (CUasyncCallbackHandle *)handle));
}

cudaError_t cudaDeviceUnregisterAsyncNotification(int device, cudaAsyncCallbackHandle_t handle) {
    LOGGED(cudaDeviceUnregisterAsyncNotification, device, handle);
    CHECK(runtime_init());
    return finish(
        driver.cuDeviceUnregisterAsyncNotification(device, (CUasyncCallbackHandle)handle));
}
