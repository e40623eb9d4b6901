#include "recorder/marks.h"

#include "recorder/contexts.h"
#include "recorder/failures.h"
#include "recorder/progress.h"
#include "recorder/record.h"

#include <string.h>

static struct {
    enum {
        UNPREPARED,
        NOT_READY, /* being prepared, or that failed */
        READY
    } state;
    CUdeviceptr words;
} contexts[MOST_CONTEXTS];

/* A green context leaves its pages pinned when it ends. */
static bool pin(unsigned index, CUdeviceptr *words) {
    const CUresult pinned = behind.cuMemHostRegister(
        record->marks[index], sizeof record->marks[index], CU_MEMHOSTREGISTER_DEVICEMAP);
    return (pinned == CUDA_SUCCESS || pinned == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED) &&
           behind.cuMemHostGetDevicePointer(words, record->marks[index], 0) == CUDA_SUCCESS;
}

static bool create_checkpoints(unsigned index) {
    for (int i = 0; i < CHECKPOINTS_PER_CONTEXT; i++) {
        CUevent event = NULL;
        if (behind.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS)
            return false;
        lock_record();
        add_checkpoint(index, i, event);
        unlock_record();
    }
    return true;
}

/* Relaxed mode keeps this from invalidating another stream's capture. */
static bool prepare(unsigned index, CUdeviceptr *words) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    CUcontext popped = NULL;
    if (!push_context(index))
        return false;
    behind.cuThreadExchangeStreamCaptureMode(&mode);
    const bool prepared = pin(index, words) && create_checkpoints(index) && start_following();
    behind.cuThreadExchangeStreamCaptureMode(&mode);
    behind.cuCtxPopCurrent(&popped);
    return prepared;
}

/* Takes the lock, and returns with it held. */
static bool lock_marks(unsigned index) {
    lock_record();
    if (index != NO_CONTEXT && contexts[index].state == UNPREPARED) {
        CUdeviceptr words = 0;
        contexts[index].state = NOT_READY;
        unlock_record();
        const bool prepared = prepare(index, &words);
        lock_record();
        contexts[index].words = words;
        contexts[index].state = prepared ? READY : NOT_READY;
    }
    return index != NO_CONTEXT && contexts[index].state == READY;
}

void prepare_marks(unsigned context) {
    lock_marks(context);
    unlock_record();
}

Ticket mark_before(Work *work, CUstream stream) {
    const unsigned index = context_of_stream(stream);
    unsigned long long id = 0;
    const bool has_id = behind.cuStreamGetId(stream, &id) == CUDA_SUCCESS;
    work->stream = id;
    work->context = (uint8_t)index;
    work->device = (int16_t)device_of_context(index);
    work->in_default_stream = stream == CU_STREAM_LEGACY;
    Ticket ticket = lock_marks(index) && has_id ? enter_lane(work) : (Ticket){0};
    const CUdeviceptr words = ticket.number ? contexts[index].words : 0;
    unlock_record();
    if (ticket.needs_write)
        ticket.error = behind.cuStreamWriteValue32(stream, words + work->lane * sizeof(uint32_t),
                                                   (uint32_t)ticket.number, 0);
    return ticket;
}

/* After a fault every call fails, and the work is rightly left unfinished. */
bool mark_after(Ticket ticket, CUstream stream, bool was_queued) {
    if (!ticket.number)
        return !was_queued;
    lock_record();
    const bool is_last = leave_lane(&ticket, was_queued);
    unlock_record();
    if (is_last && ticket.checkpoint) {
        const CUresult recorded = behind.cuEventRecord(event_of(ticket.checkpoint), stream);
        lock_record();
        queue_checkpoint(ticket, recorded == CUDA_SUCCESS);
        unlock_record();
        ticket.error = recorded ? recorded : ticket.error;
    }
    return !was_queued || is_fault(ticket.error) ||
           (ticket.error == CUDA_SUCCESS && (!is_last || ticket.checkpoint));
}

void forget_marks_of(unsigned context) {
    forget_lanes_of(context);
    contexts[context].state = UNPREPARED;
}

void forget_every_mark(void) {
    memset(contexts, 0, sizeof contexts);
    forget_every_lane();
    forget_follower();
}
