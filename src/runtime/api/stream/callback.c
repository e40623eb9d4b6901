/* Host code that runs in stream order. */
#include "driver/error_table.h"
#include "runtime/api/forward.h"

#include <stdlib.h>

typedef struct {
    cudaStreamCallback_t function;
    void *data;
    cudaStream_t stream; /* as the program passed it */
} Callback;

static void run_callback(CUstream queue, CUresult status, void *pending) {
    const Callback callback = *(Callback *)pending;
    (void)queue;
    free(pending);
    callback.function(callback.stream, to_runtime_error(status), callback.data);
}

static Status add_callback(cudaStream_t queue, Callback callback, unsigned flags) {
    TRY(enter_context());
    if (!callback.function)
        return cudaErrorInvalidValue;
    Callback *pending = malloc(sizeof *pending);
    if (!pending)
        return cudaErrorMemoryAllocation;
    *pending = callback;
    const Status status = driver.cuStreamAddCallback(queue, run_callback, pending, flags);
    if (status != 0)
        free(pending);
    return status;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void *data,
                                  unsigned int flags) {
    LOGGED(cudaStreamAddCallback, stream, function, data, flags);
    return finish(add_callback(stream, (Callback){function, data, stream}, flags));
}

/* Written by hand, because the callback must still receive stream 0 as 0. */
__typeof__(cudaStreamAddCallback) cudaStreamAddCallback_ptsz;
cudaError_t cudaStreamAddCallback_ptsz(cudaStream_t stream, cudaStreamCallback_t function,
                                       void *data, unsigned int flags) {
    LOGGED_AS(cudaStreamAddCallback, cudaStreamAddCallback_ptsz, stream, function, data, flags);
    return finish(add_callback(per_thread(stream), (Callback){function, data, stream}, flags));
}

FORWARD_WITH_PTSZ(cudaLaunchHostFunc, cudaLaunchHostFunc_ptsz, NEEDS_CONTEXT, cuLaunchHostFunc,
                  (cudaStream_t, stream), (cudaHostFn_t, function), (void *, data))

FORWARD_WITH_PTSZ(cudaLaunchHostFunc_v2, cudaLaunchHostFunc_v2_ptsz, NEEDS_CONTEXT,
                  cuLaunchHostFunc_v13010, (cudaStream_t, stream), (cudaHostFn_t, function),
                  (void *, data), (unsigned int, sync_mode))
