/* All that the runtime keeps for a thread. It starts zeroed and needs no set-up. */
#ifndef RUNTIME_THREAD_STATE_H
#define RUNTIME_THREAD_STATE_H

#include "runtime/runtime.h"

typedef struct {
    cudaError_t last_error;
    int device; /* chosen by cudaSetDevice; matters only while no context is current */
    bool chose_device;
} ThreadState;

extern _Thread_local ThreadState this_thread;

/* While it is 0, reading the last error need not find the thread's storage. A thread that ends with
   an error unread stays counted, which only costs that lookup. */
extern atomic_size_t threads_with_error;

INTERNAL cudaError_t record_failure(Status status);
cudaError_t clear_last_error(void);

static inline bool any_thread_has_error(void) {
    return atomic_load_explicit(&threads_with_error, memory_order_relaxed) != 0;
}

/* Turns an outcome into an entry point's result, and keeps a failure as the last error. */
static inline cudaError_t finish(Status status) {
    return status == 0 ? cudaSuccess : record_failure(status);
}

#endif
