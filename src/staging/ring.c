/* Runs a copy that has its slots and its graph through the staging buffer. */
#include "driver/streams.h"
#include "driver/unobserved.h"
#include "os/clock.h"
#include "os/exit_hook.h"
#include "staging/engine.h"

static _Thread_local Feed *volatile own_feed;

/* A forked child has neither the workers nor the staging buffer. */
void ring_abandon_own_copy(void *unused) {
    (void)unused;
    if (own_feed && !is_forked_child())
        feed_close(own_feed);
}

static void open_feed(const Transfer *transfer, Feed *feed) {
    const Plan *plan = &transfer->plan;
    const Box box = transfer->box;
    const bool with_gaps = volume_of(plan->box) > volume_of(box);
    const Region staged = with_gaps ? (Region){0, plan->device.pitch, plan->device.rows_per_slice}
                                    : (Region){0, box.width, box.height};
    const HostSide host = describe_host_side(transfer->host_region, box, staged, plan->upload);
    feed_open(feed, &host, transfer->pool->memory + plan->first * UNIT, (unsigned)plan->capacity,
              pool_progress(transfer->pool, transfer->kept), transfer->pace == PACE_SLEEP,
              transfer->dawdles);
}

/* A launch would invalidate a capture of its stream, whereas the driver's copy is captured. A
   driver whose launch returns early has not kept other calls out, so it gets all later copies. */
static Status launch(Transfer *transfer, const Progress *progress) {
    CUstream stream = transfer->ordering.stream;
    TRY(chain_update(transfer->kept->chain, &transfer->plan));
    if (may_be_capturing(stream))
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    TRY(chain_launch(transfer->kept->chain, stream));
    if (progress->device == FINISHED)
        return CUDA_SUCCESS;
    transfer->device->fitness = BYPASS_SELF_TEST;
    return bare.cuStreamSynchronize(stream);
}

/* The driver's blocking copies print earlier kernels' printf output. So does a wait for an event,
   which takes no lock and makes no memory pool release memory. */
static void flush_kernel_output(const Pool *pool) {
    Observed observed;
    if (begin_unobserved(&observed) != 0)
        return;
    bare.cuEventSynchronize(pool->never_recorded);
    end_unobserved(&observed);
}

/* Using the legacy stream during a capture invalidates that capture, as the driver's copy would.
   The copy must then fail too, whereas a fallback could succeed once the capture has ended. After
   any other failure before the first byte, the driver's copy has the right result. */
static Route conclude(Transfer *transfer, Status status, bool has_started) {
    const bool spoiled = status == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    const bool capturing = spoiled || status == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    transfer->handled = has_started || spoiled;
    transfer->status = status;
    return has_started ? RING_COPIES : capturing ? BYPASS_CAPTURING : BYPASS_UNAVAILABLE;
}

/* The workers are woken first, since that takes longer than updating the graph. */
Route ring_copy(Transfer *transfer) {
    Workers *workers = transfer->device->workers;
    const Progress *progress = pool_progress(transfer->pool, transfer->kept);
    Worker *keeper = workers_copies(workers) < transfer->most_copies
                         ? workers_hire(workers, transfer->job.workers)
                         : NULL;
    if (!keeper)
        return BYPASS_BUSY;
    open_feed(transfer, &keeper->feed);
    own_feed = &keeper->feed;
    workers_wake(keeper);
    const Status status = launch(transfer, progress);
    feed_close(&keeper->feed);
    own_feed = NULL;
    const Timing timing = feed_timing(&keeper->feed, (int)transfer->pool->slots.crowd);
    workers_dismiss(keeper);
    if (status == 0 && transfer->ordering.blocking)
        flush_kernel_output(transfer->pool);
    if (status == 0 && transfer->automatic)
        model_note_staged(&transfer->device->model, transfer->job, timing, now_ns());
    return conclude(transfer, status, status == 0 || progress->device != NOT_STARTED);
}
