#include "core/thread_state.h"

#include "core/error_table.h"

_Thread_local ThreadState this_thread;

cudaError_t record_failure(Status status) {
    if (status == cudaErrorNotReady)
        return cudaErrorNotReady;
    this_thread.last_error = to_runtime_error(status);
    return this_thread.last_error;
}
