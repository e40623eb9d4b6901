/* Host code that runs in stream order. */
#include "api/entry.h"
#include "driver/error_table.h"

#include <stdlib.h>

typedef struct {
    cudaStreamCallback_t function;
    void *data;
    cudaStream_t stream; /* as the program spelled it */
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

/* Not a plain twin, because the callback must still receive stream 0 as 0. */
__typeof__(cudaStreamAddCallback) cudaStreamAddCallback_ptsz;
cudaError_t cudaStreamAddCallback_ptsz(cudaStream_t stream, cudaStreamCallback_t function,
                                       void *data, unsigned int flags) {
    LOGGED(cudaStreamAddCallback_ptsz, stream, function, data, flags);
    return finish(add_callback(per_thread(stream), (Callback){function, data, stream}, flags));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    LOGGED(cudaLaunchHostFunc, stream, function, data);
    CHECK(enter_context());
    return finish(driver.cuLaunchHostFunc(stream, function, data));
}
PTSZ_TWIN(cudaLaunchHostFunc, (cudaStream_t stream, cudaHostFn_t function, void *data),
          (stream, function, data))

cudaError_t cudaLaunchHostFunc_v2(cudaStream_t stream, cudaHostFn_t function, void *data,
                                  unsigned int sync_mode) {
    LOGGED(cudaLaunchHostFunc_v2, stream, function, data, sync_mode);
    CHECK(enter_context());
    return finish(driver.cuLaunchHostFunc_v13010(stream, function, data, sync_mode));
}
PTSZ_TWIN(cudaLaunchHostFunc_v2,
          (cudaStream_t stream, cudaHostFn_t function, void *data, unsigned int sync_mode),
          (stream, function, data, sync_mode))
