/* A direct upload needs no graph: the caller and the workers fill a buffer, and one transfer sends
   it. That is done only in an idle stream, so the source is never read sooner than the driver would
   read it. Medium uploads go this way, and so do uploads to arrays, which no graph can be kept for.
 */
#include "driver/streams.h"
#include "driver/unobserved.h"
#include "os/clock.h"
#include "staging/engine.h"

enum {
    LARGEST_ELEMENT = 16,
    /* Long enough for an upload like this one to end, if one came just before. */
    FIXED_PATIENCE_NS = 20000,
    BYTES_PER_NS_OF_PATIENCE = 24
};

static Status poll_event(CUevent event, int64_t until_ns, Pace pace) {
    Status status = bare.cuEventQuery(event);
    for (const int64_t start = now_ns(); status == CUDA_ERROR_NOT_READY && now_ns() < until_ns;
         status = bare.cuEventQuery(event))
        pause_after(now_ns() - start, pace);
    return status;
}

/* A copy to another context's array also follows that context's legacy stream, and no query tells
   whose an array is. A spare transfer out of it makes the stream wait for the same work. */
static Status follow_owner_of_array(const Transfer *transfer) {
    const CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                                .srcArray = transfer->array.handle,
                                .dstMemoryType = CU_MEMORYTYPE_HOST,
                                .dstHost =
                                    transfer->pool->memory + offset_of_spare_bytes(transfer->pool),
                                .WidthInBytes = LARGEST_ELEMENT,
                                .Height = 1,
                                .Depth = 1};
    return bare.cuMemcpy3DAsync(&copy, transfer->ordering.stream);
}

/* Unlike a query of the stream, an event covers work in the legacy stream. Recording it also waits
   for the same pageable copies of other threads as the driver's upload would, so that time is no
   loss. */
static Status await_idleness(Transfer *transfer) {
    const UploadSlot *slot = &transfer->pool->upload_slot;
    const int64_t before = now_ns();
    TRY(transfer->array.handle ? follow_owner_of_array(transfer) : CUDA_SUCCESS);
    TRY(bare.cuEventRecord(slot->stream_idle, transfer->ordering.stream));
    const int64_t after = now_ns();
    transfer->job.start_ns += after - before;
    const int64_t until =
        after + FIXED_PATIENCE_NS + (int64_t)(transfer->job.bytes / BYTES_PER_NS_OF_PATIENCE);
    TRY(poll_event(slot->stream_idle, until, PACE_YIELD));
    return poll_event(slot->sent, until, PACE_YIELD);
}

static bool fill(Transfer *transfer, Timing *timing) {
    Worker *keeper = begin_feeding(transfer, &transfer->pool->upload_slot.progress);
    if (!keeper)
        return false;
    feed_fill(&keeper->feed);
    *timing = end_feeding(keeper, 1);
    return true;
}

/* A blocking upload ends with its transfer. The driver's may return sooner, but with less of it
   still under way, and a program that races against that should not fare worse here. */
static Status send_buffer(const Transfer *transfer) {
    const Plan *plan = &transfer->plan;
    const ArrayPlace array = transfer->array;
    const Ordering ordering = transfer->ordering;
    CUDA_MEMCPY3D copy = describe_part(plan, transfer->pool->memory, 0, plan->box);
    if (may_be_capturing(ordering.stream))
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    if (array.handle) {
        copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
        copy.dstArray = array.handle;
        copy.dstXInBytes = array.x;
        copy.dstY = array.y;
        copy.dstZ = array.z;
    } else if (is_one_row(plan->box)) {
        return ORDERED(bare, ordering, cuMemcpyHtoD, cuMemcpyHtoDAsync, copy.dstDevice,
                       copy.srcHost, copy.WidthInBytes);
    }
    return ORDERED(bare, ordering, cuMemcpy3D, cuMemcpy3DAsync, &copy);
}

/* The upload slot stays in use until its event. Slots of the ring are given back with the call, so
   an upload that has them waits, as one of that size does in the driver. Returns the bytes unsent.
 */
static size_t track_transfer(const Transfer *transfer) {
    UploadSlot *slot = &transfer->pool->upload_slot;
    CUstream stream = transfer->ordering.stream;
    if (transfer->ordering.blocking)
        return 0;
    slot->lost = bare.cuEventRecord(slot->sent, stream) != 0;
    if (transfer->plan.first == start_of_upload_slot(transfer->pool))
        return transfer->job.bytes;
    if (slot->lost || poll_event(slot->sent, INT64_MAX, transfer->pace) != 0)
        bare.cuStreamSynchronize(stream);
    return 0;
}

static Route fill_and_send(Transfer *transfer, Claim source, Timing *timing) {
    const Status idle = await_idleness(transfer);
    if (idle != 0)
        return conclude(transfer, idle, false);
    if (!fill(transfer, timing) || claim_is_broken(source))
        return BYPASS_BUSY;
    const Status status = send_buffer(transfer);
    return conclude(transfer, status, status == 0);
}

Route direct_upload(Transfer *transfer) {
    const Region host = transfer->host_region;
    Observed observed;
    if (transfer->pool->upload_slot.lost || begin_unobserved(&observed) != 0)
        return BYPASS_UNAVAILABLE;
    const Claim source = claim_source(host.start, span_of(host, transfer->box));
    Timing timing = {0};
    const Route route = source ? fill_and_send(transfer, source, &timing) : BYPASS_BUSY;
    claim_release(source);
    if (route == RING_COPIES)
        timing.unsent_bytes = track_transfer(transfer);
    end_unobserved(&observed);
    if (route == RING_COPIES && transfer->automatic)
        model_note_staged(&transfer->device->model, transfer->job, timing, now_ns());
    return route;
}
