/* Callbacks for the driver's asynchronous notifications. */
#include "api/forward.h"

FORWARD(cudaDeviceRegisterAsyncNotification, NEEDS_DRIVER, cuDeviceRegisterAsyncNotification,
        (int, device), (cudaAsyncCallback, function, CUasyncCallback), (void *, data),
        (cudaAsyncCallbackHandle_t *, handle, CUasyncCallbackHandle *))

FORWARD(cudaDeviceUnregisterAsyncNotification, NEEDS_DRIVER, cuDeviceUnregisterAsyncNotification,
        (int, device), (cudaAsyncCallbackHandle_t, handle, CUasyncCallbackHandle))
