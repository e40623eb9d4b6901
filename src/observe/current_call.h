/* The outermost entry point that a thread is in. It is tracked only while calls are wrapped. */
#ifndef OBSERVE_CURRENT_CALL_H
#define OBSERVE_CURRENT_CALL_H

#include "observe/call_record.h"

typedef struct {
    CallId id; /* NO_CALL outside any */
    const void *caller;
    int64_t start_ns;
    unsigned driver_log_position;
    bool knows_position;
    bool logged;
    bool repeated;            /* after running out of memory */
    cudaError_t error_before; /* the thread's last error */
} CurrentCall;

extern _Thread_local CurrentCall current_call;

#endif
