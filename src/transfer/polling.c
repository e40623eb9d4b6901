#include "transfer/polling.h"

#include <stdint.h>

/* The handle is an event unless `is_stream`. */
static Status poll_handle(void *handle, bool is_stream, Pace pace, int64_t waited, int64_t limit) {
    for (const int64_t start = now_ns() - waited;; pause_after(waited, pace)) {
        const CUresult status =
            is_stream ? driver.cuStreamQuery(handle) : driver.cuEventQuery(handle);
        if (status != CUDA_ERROR_NOT_READY)
            return status;
        waited = now_ns() - start;
        if (waited >= limit)
            return status;
    }
}

Status poll_stream_briefly(CUstream stream) {
    return poll_handle(stream, true, PACE_SPIN, 0, BRIEF_WAIT_NS);
}

Status poll_event_briefly(CUevent event) {
    return poll_handle(event, false, PACE_SPIN, 0, BRIEF_WAIT_NS);
}

Status poll_event(CUevent event, Pace pace, int64_t waited_ns) {
    return poll_handle(event, false, pace, waited_ns, INT64_MAX);
}

Status poll_marker(CUstream stream, Pace pace, int64_t waited_ns) {
    CUevent event = NULL;
    TRY(driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    Status status = driver.cuEventRecord(event, stream);
    if (status == 0)
        status = poll_event(event, pace, waited_ns);
    driver.cuEventDestroy(event);
    return status;
}
