/* A direct upload needs no graph: the caller and the workers fill the upload slot, and one transfer
   sends it. That is done only in an idle stream, so the source is never read sooner than the driver
   would read it. */
#include "driver/streams.h"
#include "driver/unobserved.h"
#include "os/clock.h"
#include "staging/engine.h"

enum {
    /* Long enough for an upload like this one to end, if one came just before. */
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
    Worker *keeper = begin_feeding(transfer, &transfer->pool->upload_slot.progress);
    if (!keeper)
        return false;
    feed_fill(&keeper->feed);
    *timing = end_feeding(keeper, 1);
    return true;
}

static Status send_slot(const Transfer *transfer) {
    const Plan *plan = &transfer->plan;
    CUstream stream = transfer->ordering.stream;
    const CUDA_MEMCPY3D copy = describe_part(plan, transfer->pool->memory, 0, plan->box);
    if (may_be_capturing(stream))
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    return is_one_row(plan->box)
               ? bare.cuMemcpyHtoDAsync(copy.dstDevice, copy.srcHost, copy.WidthInBytes, stream)
               : bare.cuMemcpy3DAsync(&copy, stream);
}

static Route fill_and_send(Transfer *transfer, Claim source, Timing *timing) {
    const Status idle = await_idleness(transfer);
    if (idle != 0)
        return conclude(transfer, idle, false);
    if (!fill(transfer, timing) || claim_is_broken(source))
        return BYPASS_BUSY;
    const Status status = send_slot(transfer);
    return conclude(transfer, status, status == 0);
}

Route direct_upload(Transfer *transfer) {
    const Region host = transfer->host_region;
    UploadSlot *slot = &transfer->pool->upload_slot;
    Observed observed;
    if (slot->lost || begin_unobserved(&observed) != 0)
        return BYPASS_UNAVAILABLE;
    const Claim source = claim_source(host.start, span_of(host, transfer->box));
    Timing timing = {0};
    const Route route = source ? fill_and_send(transfer, source, &timing) : BYPASS_BUSY;
    claim_release(source);
    if (route == RING_COPIES)
        slot->lost = bare.cuEventRecord(slot->sent, transfer->ordering.stream) != 0;
    end_unobserved(&observed);
    if (route == RING_COPIES && transfer->automatic)
        model_note_staged(&transfer->device->model, transfer->job, timing, now_ns());
    return route;
}
