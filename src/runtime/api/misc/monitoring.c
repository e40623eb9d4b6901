/* The profiler, the driver's log of errors, and its notifications. */
#include "runtime/api/forward.h"

cudaError_t cudaProfilerStart(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaProfilerStart);
    CHECK(enter_context());
    return finish(driver.cuProfilerStart_v4000());
}

/* Profiling belongs to a context, so without one there is nothing to stop. */
cudaError_t cudaProfilerStop(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaProfilerStop);
    CHECK(runtime_init());
    const Status status = driver.cuProfilerStop_v4000();
    return lacks_context(status) || lacks_driver(status) ? cudaSuccess : finish(status);
}

FORWARD(cudaLogsRegisterCallback, NEEDS_CONTEXT, cuLogsRegisterCallback,
        (cudaLogsCallback_t, function, CUlogsCallback), (void *, data),
        (cudaLogsCallbackHandle *, handle))

FORWARD(cudaLogsUnregisterCallback, NEEDS_CONTEXT, cuLogsUnregisterCallback,
        (cudaLogsCallbackHandle, handle))

FORWARD(cudaLogsCurrent, NEEDS_CONTEXT, cuLogsCurrent, (cudaLogIterator *, position),
        (unsigned int, flags))

FORWARD(cudaLogsDumpToFile, NEEDS_CONTEXT, cuLogsDumpToFile, (cudaLogIterator *, position),
        (const char *, path), (unsigned int, flags))

FORWARD(cudaLogsDumpToMemory, NEEDS_CONTEXT, cuLogsDumpToMemory, (cudaLogIterator *, position),
        (char *, buffer), (size_t *, size), (unsigned int, flags))

FORWARD(cudaDeviceRegisterAsyncNotification, NEEDS_DRIVER, cuDeviceRegisterAsyncNotification,
        (int, device), (cudaAsyncCallback, function, CUasyncCallback), (void *, data),
        (cudaAsyncCallbackHandle_t *, handle, CUasyncCallbackHandle *))

FORWARD(cudaDeviceUnregisterAsyncNotification, NEEDS_DRIVER, cuDeviceUnregisterAsyncNotification,
        (int, device), (cudaAsyncCallbackHandle_t, handle, CUasyncCallbackHandle))
