#include "staging/ring.h"

#include "staging/admission.h"
#include "staging/slots.h"
#include "staging/staffing.h"

static Region staged_layout(const Transfer *transfer) {
    const Region device = transfer->device_region;
    const Box box = transfer->box;
    const bool with_gaps = volume_of(transfer->device_box) > volume_of(box);
    return with_gaps ? (Region){0, device.pitch, device.rows_per_slice}
                     : (Region){0, box.width, box.height};
}

static void open_feed(const Transfer *transfer, Feed *feed) {
    const Lane *lane = transfer->lane;
    const HostSide host = describe_host_side(transfer->host_region, transfer->box,
                                             staged_layout(transfer), transfer->upload);
    feed_open(feed, &host, lane->buffer, lane->capacity, lane->progress,
              transfer->pace == PACE_SLEEP);
}

/* A driver that returns early has not kept other calls out, so it gets all later copies. */
static Status launch(Transfer *transfer) {
    CUstream stream = transfer->ordering.stream;
    TRY(launch_gate_launch(&transfer->staging->gate, transfer->holds_others, transfer->lane->built,
                           stream));
    if (transfer->lane->progress->device == FINISHED)
        return CUDA_SUCCESS;
    transfer->device->returns_early = true;
    return driver.cuStreamSynchronize(stream);
}

/* The driver's blocking copies print earlier kernels' printf output. So does a wait for an event,
   which takes no lock and makes no memory pool release memory. */
static void flush_kernel_output(void *data) {
    const Pool *pool = data;
    driver.cuEventSynchronize(pool->never_recorded);
}

/* Using the legacy stream during a capture invalidates that capture, as the driver's copy would.
   The copy must then fail too, whereas a fallback could succeed once the capture has ended. After
   any other failure before the first byte, the driver's copy has the right result. */
static Outcome outcome_of_launch(const Transfer *transfer, Status status) {
    if (status == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT)
        return (Outcome){ROUTE_CAPTURING, true, status};
    if (status == 0 || transfer->lane->progress->device != NOT_STARTED)
        return (Outcome){ROUTE_RING, true, status};
    return (Outcome){.route = ROUTE_UNAVAILABLE};
}

/* The workers are woken first, since that takes about as long as preparing the graph. */
static Outcome run_in_lane(Transfer *transfer, Workers *workers, Feed *feed) {
    workers_wake(workers);
    const Route route = transfer_prepare(transfer);
    if (route != ROUTE_RING)
        return (Outcome){.route = route};
    note_graph(transfer);
    open_feed(transfer, feed);
    workers_wake(workers);
    const Status status = launch(transfer);
    feed_close(feed);
    /* If the graph is still running after a failure, this keeps it from blocking its stream. */
    transfer->lane->progress->host = feed->units;
    /* Concurrent copies share the workers, so each gets less help, but staging still pays off. */
    if (status == 0 && workers_feeds_in_use(workers) == 1)
        note_help(transfer, feed_was_shared(feed));
    if (status == 0 && transfer->ordering.blocking)
        run_unobserved(flush_kernel_output, transfer->pool, transfer->context);
    return outcome_of_launch(transfer, status);
}

/* A copy never waits for slots, since later work could overtake it in the stream meanwhile. A
   pitched copy cannot rotate, because its graph is tied to its slots. */
Outcome ring_copy(Transfer *transfer) {
    const Box box = transfer->device_box;
    Workers *workers = transfer->device->workers;
    const bool rotates = !transfer->upload && box.width == volume_of(box);
    transfer->lane = slots_take(transfer->pool, units_in(volume_of(box)), rotates);
    Feed *feed = transfer->lane ? workers_take_feed(workers) : NULL;
    if (!feed)
        return (Outcome){.route = ROUTE_BUSY};
    const Outcome outcome = run_in_lane(transfer, workers, feed);
    workers_give_feed(workers, feed);
    return outcome;
}
