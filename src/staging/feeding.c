/* What both kinds of staged copy share: hiring workers, and telling the caller what came of it. */
#include "os/exit_hook.h"
#include "staging/engine.h"

static _Thread_local Feed *volatile own_feed;

/* A forked child has neither the workers nor the staging buffer. */
void abandon_own_copy(void *unused) {
    (void)unused;
    if (own_feed && !is_forked_child())
        feed_close(own_feed);
}

static HostSide host_side_of(const Transfer *transfer) {
    const Plan *plan = &transfer->plan;
    const Box box = transfer->box;
    const bool with_gaps = volume_of(plan->box) > volume_of(box);
    const Region staged = with_gaps ? (Region){0, plan->device.pitch, plan->device.rows_per_slice}
                                    : (Region){0, box.width, box.height};
    return describe_host_side(transfer->host_region, box, staged, plan->upload);
}

Worker *begin_feeding(const Transfer *transfer, Progress *progress) {
    Workers *workers = transfer->device->workers;
    Worker *keeper = workers_copies(workers) < transfer->most_copies
                         ? workers_hire(workers, transfer->job.workers)
                         : NULL;
    if (!keeper)
        return NULL;
    const HostSide host = host_side_of(transfer);
    feed_open(&keeper->feed, &host, transfer->pool->memory + transfer->plan.first * UNIT,
              (unsigned)transfer->plan.capacity, progress, transfer->pace == PACE_SLEEP,
              transfer->dawdles);
    own_feed = &keeper->feed;
    workers_wake(keeper);
    return keeper;
}

Timing end_feeding(Worker *keeper, int copies) {
    feed_close(&keeper->feed);
    own_feed = NULL;
    const Timing timing = feed_timing(&keeper->feed, copies);
    workers_dismiss(keeper);
    return timing;
}

/* Using the legacy stream during a capture invalidates that capture, as the driver's copy would.
   The copy must then fail too, whereas a fallback could succeed once the capture has ended. After
   any other failure before the first byte, the driver's copy has the right result. */
Route conclude(Transfer *transfer, Status status, bool has_started) {
    const bool spoiled = status == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    const bool capturing = spoiled || status == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    transfer->handled = has_started || spoiled;
    transfer->status = status;
    return has_started                      ? RING_COPIES
           : capturing                      ? BYPASS_CAPTURING
           : status == CUDA_ERROR_NOT_READY ? BYPASS_BUSY
                                            : BYPASS_UNAVAILABLE;
}
