/* An upload under 4 MiB needs no graph. The caller and the workers fill the pool's upload slot, and
   one transfer sends it. That is done only in an idle stream, so the source is never read sooner
   than the driver would read it. */
#include "driver/streams.h"
#include "driver/unobserved.h"
#include "os/clock.h"
#include "staging/engine.h"

/* Long enough for an upload like this one to end, if one came just before. */
enum {
    FIXED_PATIENCE_NS = 20000,
    BYTES_PER_NS_OF_PATIENCE = 24
};

static Status poll_event(CUevent event, int64_t until_ns) {
    Status status = bare.cuEventQuery(event);
    for (const int64_t start = now_ns(); status == CUDA_ERROR_NOT_READY && now_ns() < until_ns;
         status = bare.cuEventQuery(event))
        pause_after(now_ns() - start, PACE_YIELD);
    return status;
}

/* Unlike a query of the stream, an event covers work in the legacy stream. Recording it also waits
   for the same pageable copies of other threads as the driver's upload would, so that time is no
   loss. */
static Status await_idleness(Transfer *transfer) {
    const UploadSlot *slot = &transfer->pool->upload_slot;
    const int64_t before = now_ns();
    TRY(bare.cuEventRecord(slot->stream_idle, transfer->ordering.stream));
    const int64_t after = now_ns();
    transfer->job.start_ns += after - before;
    const int64_t until =
        after + FIXED_PATIENCE_NS + (int64_t)(transfer->job.bytes / BYTES_PER_NS_OF_PATIENCE);
    TRY(poll_event(slot->stream_idle, until));
    return poll_event(slot->sent, until);
}

static bool fill(Transfer *transfer, Timing *timing) {
    UploadSlot *slot = &transfer->pool->upload_slot;
    Worker *keeper = begin_feeding(transfer, slot->memory, &slot->progress);
    if (!keeper)
        return false;
    feed_fill(&keeper->feed);
    *timing = end_feeding(keeper, 1);
    return true;
}

/* A blocking upload ends with its transfer. The driver's may return sooner, but with less of it
   still under way, and a program that races against that should not fare worse here. */
static Status send_slot(Transfer *transfer) {
    UploadSlot *slot = &transfer->pool->upload_slot;
    const Plan *plan = &transfer->plan;
    const Ordering ordering = transfer->ordering;
    const CUDA_MEMCPY3D rows = describe_part(plan, slot->memory, 0, plan->box);
    if (may_be_capturing(ordering.stream))
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    TRY(is_one_row(plan->box) ? ORDERED(bare, ordering, cuMemcpyHtoD, cuMemcpyHtoDAsync,
                                        plan->device.start, slot->memory, plan->box.width)
                              : ORDERED(bare, ordering, cuMemcpy3D, cuMemcpy3DAsync, &rows));
    slot->lost = !ordering.blocking && bare.cuEventRecord(slot->sent, ordering.stream) != 0;
    return CUDA_SUCCESS;
}

static Route fill_and_send(Transfer *transfer, Claim source, Timing *timing) {
    Observed observed;
    if (transfer->pool->upload_slot.lost || begin_unobserved(&observed) != 0)
        return BYPASS_UNAVAILABLE;
    const Status idle = await_idleness(transfer);
    end_unobserved(&observed);
    if (idle != 0)
        return conclude(transfer, idle, false);
    if (!fill(transfer, timing) || claim_is_broken(source))
        return BYPASS_BUSY;
    const Status status = send_slot(transfer);
    return conclude(transfer, status, status == 0);
}

Route medium_upload(Transfer *transfer) {
    const Region host = transfer->host_region;
    const Claim source = claim_source(host.start, span_of(host, transfer->box));
    Timing timing = {0};
    const Route route = source ? fill_and_send(transfer, source, &timing) : BYPASS_BUSY;
    claim_release(source);
    timing.unsent_bytes = transfer->ordering.blocking ? 0 : transfer->job.bytes;
    if (route == RING_COPIES && transfer->automatic)
        model_note_staged(&transfer->device->model, transfer->job, timing, now_ns());
    return route;
}
