#include "runtime/thread_state.h"

#include "driver/error_table.h"

#include <stdalign.h>

_Thread_local ThreadState this_thread;
alignas(CACHE_LINE) atomic_size_t threads_with_error;

cudaError_t record_failure(Status status) {
    if (status == cudaErrorNotReady)
        return cudaErrorNotReady;
    if (this_thread.last_error == cudaSuccess)
        threads_with_error++;
    this_thread.last_error = to_runtime_error(status);
    return this_thread.last_error;
}

cudaError_t clear_last_error(void) {
    const cudaError_t error = this_thread.last_error;
    if (error != cudaSuccess) {
        this_thread.last_error = cudaSuccess;
        threads_with_error--;
    }
    return error;
}
