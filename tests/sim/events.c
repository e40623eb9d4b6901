#include "model.h"

#define ENTER_EVENT()            \
    ENTER();                     \
    NEED(event, INVALID_HANDLE); \
    TRY(check_context(event->context))

static unsigned live_events;

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    ENTER_CONTEXT();
    VALID(event && (!(flags & CU_EVENT_INTERPROCESS) || (flags & CU_EVENT_DISABLE_TIMING)));
    *event = new_zeroed(sizeof **event);
    **event = (struct CUevent_st){.context = current_context(), .flags = flags};
    live_events++;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
    ENTER_EVENT();
    event->context = NULL;
    live_events--;
    return CUDA_SUCCESS;
}

static CUresult record(CUevent event, CUstream stream) {
    TRY(await_turn(&stream));
    NEED(stream->context == event->context, INVALID_HANDLE);
    TRY(check_legacy_usable(stream, true));
    NEED(!stream->capture, NOT_SUPPORTED);
    enqueue(stream, (Work){.stamped = event});
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    ENTER_EVENT();
    return record(event, stream);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
    ENTER_EVENT();
    VALID(flags <= CU_EVENT_RECORD_EXTERNAL);
    NEED(flags == 0, ILLEGAL_STATE);
    return record(event, stream);
}

CUresult cuCtxRecordEvent(CUcontext context, CUevent event) {
    ENTER_EVENT();
    NEED(context == event->context, INVALID_HANDLE);
    TRY(check_no_capture());
    enqueue(new_stream(context, CU_STREAM_NON_BLOCKING, 0),
            (Work){.stamped = event, .awaits_context = true});
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
    ENTER_EVENT();
    TRY(check_no_capture());
    return is_done(event->ticket) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent event) {
    ENTER_EVENT();
    TRY(check_no_capture());
    CUcontext context = event->context;
    await(event->ticket, event->flags & CU_EVENT_BLOCKING_SYNC);
    return context->fault;
}

static bool is_timed(CUevent event) {
    return event && event->ticket && !(event->flags & CU_EVENT_DISABLE_TIMING);
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent event) {
    ENTER_EVENT();
    NEED(is_timed(start) && is_timed(event), INVALID_HANDLE);
    NEED(is_done(start->ticket) && is_done(event->ticket), NOT_READY);
    *milliseconds = (float)(event->reached_ms - start->reached_ms);
    return CUDA_SUCCESS;
}

__typeof__(cuEventElapsedTime) cuEventElapsedTime_v2000
    __attribute__((alias("cuEventElapsedTime_v2")));

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    ENTER_EVENT();
    VALID(flags == 0);
    return submit(stream, (Work){.type = CU_GRAPH_NODE_TYPE_EMPTY, .awaited = event->ticket},
                  false);
}

unsigned sim_live_events(void) {
    LOCKED();
    return live_events;
}
