/* What the driver reports unasked. */
#include "api/forward.h"

FORWARD(cudaDeviceRegisterAsyncNotification, NEEDS_DRIVER, cuDeviceRegisterAsyncNotification,
        (int, device), (cudaAsyncCallback, function, CUasyncCallback), (void *, data),
        (cudaAsyncCallbackHandle_t *, handle, CUasyncCallbackHandle *))

FORWARD(cudaDeviceUnregisterAsyncNotification, NEEDS_DRIVER, cuDeviceUnregisterAsyncNotification,
        (int, device), (cudaAsyncCallbackHandle_t, handle, CUasyncCallbackHandle))
