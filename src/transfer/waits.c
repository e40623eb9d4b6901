#include "transfer/waits.h"

#include "core/counters.h"
#include "core/settings.h"
#include "transfer/blocking_events.h"
#include "transfer/polling.h"
#include "transfer/streams.h"

/* Sleeping may fail, as on a driver that lacks a call; the synchronise then does all the waiting,
   and meets any error of the work itself again. */

static bool context_leaves_the_choice(void) {
    unsigned flags = CU_CTX_SCHED_AUTO;
    driver.cuCtxGetFlags(&flags);
    return (flags & CU_CTX_SCHED_MASK) == CU_CTX_SCHED_AUTO;
}

static void count_sleep(Counter manner, Status status) {
    if (status == 0)
        counter_add(manner, 1);
}

/* Sleeps until a new event is reached, behind the stream's work or, with `context`, behind all. */
static void sleep_on_marker(CUstream stream, CUcontext context) {
    const bool block = settings.wait == WAIT_BLOCK;
    CUevent marker = NULL;
    if (driver.cuEventCreate(&marker,
                             CU_EVENT_DISABLE_TIMING | (block ? CU_EVENT_BLOCKING_SYNC : 0)) != 0)
        return;
    Status status = (Status)(context ? driver.cuCtxRecordEvent(context, marker)
                                     : driver.cuEventRecord(marker, stream));
    /* A stream has had its brief wait already. */
    if (status == 0)
        status = context ? poll_event_briefly(marker) : CUDA_ERROR_NOT_READY;
    if (status == CUDA_ERROR_NOT_READY && block)
        count_sleep(WAITS_BLOCKED, driver.cuEventSynchronize(marker));
    else if (status == CUDA_ERROR_NOT_READY)
        count_sleep(WAITS_PARKED, poll_event(marker, PACE_SLEEP, BRIEF_WAIT_NS));
    driver.cuEventDestroy(marker);
}

static void sleep_for_stream(CUstream stream) {
    CUcontext context = NULL;
    if (may_be_capturing(stream) || push_context_of(stream, &context) != 0)
        return;
    if (context_leaves_the_choice() && poll_stream_briefly(stream) == CUDA_ERROR_NOT_READY)
        sleep_on_marker(stream, NULL);
    pop_context();
}

Status wait_for_stream(CUstream stream) {
    if (settings.wait != WAIT_SPIN)
        sleep_for_stream(stream);
    return driver.cuStreamSynchronize(stream);
}

/* The driver blocks only on an event that was made for it, so `block` polls here too. */
Status wait_for_event(CUevent event) {
    if (settings.wait != WAIT_SPIN && context_leaves_the_choice() && !is_blocking_event(event)) {
        const Status status = poll_event_briefly(event);
        /* Asking spoilt that capture, as a synchronise would. One now would answer otherwise. */
        if (status == CUDA_ERROR_CAPTURED_EVENT)
            return status;
        if (status == CUDA_ERROR_NOT_READY)
            count_sleep(WAITS_PARKED, poll_event(event, PACE_SLEEP, BRIEF_WAIT_NS));
    }
    return driver.cuEventSynchronize(event);
}

Status wait_for_context(void) {
    CUcontext context = NULL;
    if (settings.wait != WAIT_SPIN && context_leaves_the_choice() &&
        driver.cuCtxGetCurrent(&context) == 0)
        sleep_on_marker(NULL, context);
    return driver.cuCtxSynchronize();
}
