#include "staging/ring.h"

#include "os/clock.h"
#include "staging/admission.h"
#include "staging/blocking.h"
#include "staging/slots.h"

enum {
    MOST_BYTES_WITHOUT_SIGNALS = 256 << 10,
    HEAD_READ_BY_DRIVER = 2 << 20, /* of an asynchronous upload, before it waits for earlier work */
    STALLED_NS = 150000,
    LAST_UNITS = (6 << 20) / UNIT /* They take about as long as a thread takes to wake. */
};

typedef struct {
    Transfer *transfer;
    Workers *workers;
    Feed *feed;
    bool host_only; /* the call returns once the host has done its part */
    bool must_flush;
    size_t moved_by_caller;
    int64_t host_end_ns;
} Feeding;

/* Signals are blocked while this thread holds a piece: a handler might never return, or might wait
   for the copy. */
static size_t help(Feed *feed) {
    sigset_t previous;
    size_t moved = 0;
    block_signals(&previous);
    for (size_t piece = 1; piece > 0 && moved < MOST_BYTES_WITHOUT_SIGNALS; moved += piece)
        piece = feed_help(feed, NULL, false);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return moved;
}

/* The calling thread copies too, so the copy finishes even if no worker thread gets a CPU. */
static Status follow(Feeding *feeding) {
    Transfer *transfer = feeding->transfer;
    Feed *feed = feeding->feed;
    const Progress *progress = transfer->lane->progress;
    int64_t busy = feeding->host_end_ns = now_ns();
    for (unsigned seen = NOT_STARTED;
         feeding->host_only ? progress->host < feed->units : seen != FINISHED;) {
        const unsigned device = progress->device;
        const bool has_work = feed_has_work(feed);
        if (has_work)
            workers_wake(feeding->workers);
        if (seen == NOT_STARTED && device != seen && feeding->must_flush)
            begin_flush(transfer);
        if (is_blocking_download(transfer) && device != NOT_STARTED &&
            progress->host + LAST_UNITS >= feed->units)
            prepare_to_await_idle_stream(transfer);
        if (has_work)
            feeding->moved_by_caller += help(feed);
        if (progress->host < feed->units)
            feeding->host_end_ns = now_ns();
        if (has_work || device != seen) {
            seen = device;
            busy = now_ns();
            continue;
        }
        const int64_t stalled = now_ns() - busy;
        if (!feeding->host_only)
            TRY(transfer_check(transfer, stalled));
        /* If a worker thread seems stalled, sleep to free a CPU for it. */
        pause_after(stalled, stalled < STALLED_NS ? PACE_SPIN
                             : feed->helpers > 0  ? PACE_SLEEP
                                                  : transfer->pace);
    }
    return CUDA_SUCCESS;
}

static Status attend(Feeding *feeding) {
    feeding->feed->attended = true;
    const Status status = follow(feeding);
    /* Only a copy that ran alone counts towards backing off. Concurrent copies share the workers,
       so each gets less help, but staging still pays off for them. */
    if (status == 0 && workers_have_one_feed(feeding->workers))
        note_help(feeding->transfer, feeding->moved_by_caller, now_ns() - feeding->host_end_ns);
    feed_close(feeding->feed);
    return status;
}

static Outcome run_launched(Feeding *feeding) {
    Transfer *transfer = feeding->transfer;
    Progress *progress = transfer->lane->progress;
    const Status status = attend(feeding);
    const bool started = feeding->host_only || progress->device != NOT_STARTED;
    transfer->left = feeding->host_only;
    /* If the graph is still running after the failure, release it so that it does not block its
       stream. */
    if (status != 0)
        progress->host = feeding->feed->units;
    if (feeding->must_flush)
        end_flush(transfer);
    if (status == 0 && is_blocking_download(transfer))
        await_idle_stream(transfer);
    return (Outcome){started ? ROUTE_RING : ROUTE_UNAVAILABLE, true, status};
}

static Region staged_layout(const Transfer *transfer) {
    const Region device = transfer->device_region;
    const Box box = transfer->box;
    const bool with_gaps = volume_of(transfer->device_box) > volume_of(box);
    return with_gaps ? (Region){0, device.pitch, device.rows_per_slice}
                     : (Region){0, box.width, box.height};
}

static void open_feed(const Feeding *feeding, unsigned head) {
    const Transfer *transfer = feeding->transfer;
    const Lane *lane = transfer->lane;
    const HostSide host = describe_host_side(transfer->host_region, transfer->box,
                                             staged_layout(transfer), transfer->upload);
    feed_open(feeding->feed, &host, lane->buffer, lane->capacity, lane->progress, head);
}

/* Earlier work in the stream may still write the source, so it is read before the graph starts only
   as far as the driver would read it without waiting. The driver reads nothing during another
   thread's copy in the stream. */
static unsigned units_readable_at_once(const Feeding *feeding, bool idle) {
    const Transfer *transfer = feeding->transfer;
    if (!transfer->upload)
        return 0;
    if (feeding->host_only || idle)
        return transfer->lane->capacity;
    const bool one_row = transfer->box.width == volume_of(transfer->box);
    return !transfer->ordering.blocking && one_row && transfer->pool->users == 1
               ? HEAD_READ_BY_DRIVER / UNIT
               : 0;
}

static Outcome outcome_of_refusal(Status status) {
    return has_hit_a_capture(status) ? (Outcome){ROUTE_CAPTURING, true, status}
                                     : (Outcome){.route = ROUTE_UNAVAILABLE};
}

/* Wakes the worker threads before the launch, which may block until they have fed the whole
   copy. */
static Outcome run_in_lane(Feeding *feeding) {
    Transfer *transfer = feeding->transfer;
    Status status = transfer->ordering.blocking ? flush_if_idle(transfer) : CUDA_ERROR_NOT_READY;
    if (has_hit_a_capture(status))
        return outcome_of_refusal(status);
    const bool idle = status == CUDA_SUCCESS;
    const unsigned head = units_readable_at_once(feeding, idle);
    feeding->must_flush = transfer->ordering.blocking && !idle;
    open_feed(feeding, head);
    if (head > 0)
        workers_wake(feeding->workers);
    if (transfer_prepare(transfer, true)) {
        note_graph(transfer);
        workers_wake(feeding->workers);
        status = transfer_launch(transfer);
        if (status == 0)
            return run_launched(feeding);
    } else {
        payback_restart(&transfer->device->ring.traffic);
    }
    feed_close(feeding->feed);
    return outcome_of_refusal(status);
}

/* The driver's asynchronous uploads of medium size read the source at once, and do not wait for
   earlier work. */
static bool must_not_wait(const Transfer *transfer) {
    return transfer->upload && !transfer->ordering.blocking &&
           volume_of(transfer->box) < SMALLEST_RING_COPY;
}

/* A copy never waits for slots, since later work could overtake it in the stream meanwhile. A
   pitched copy cannot rotate, because its graph is tied to its slots. */
Outcome ring_copy(Transfer *transfer) {
    const Box box = transfer->device_box;
    Feeding feeding = {.transfer = transfer,
                       .workers = transfer->device->workers,
                       .host_only = must_not_wait(transfer)};
    const bool rotates = !transfer->upload && box.width == volume_of(box);
    transfer->lane = slots_take(transfer->pool, units_in(volume_of(box)),
                                feeding.host_only ? WHOLE
                                : rotates         ? ROTATING
                                                  : ANY_SHARE);
    feeding.feed = transfer->lane ? workers_take_feed(feeding.workers) : NULL;
    if (!feeding.feed)
        return (Outcome){.route = ROUTE_BUSY};
    const Outcome outcome = run_in_lane(&feeding);
    workers_give_feed(feeding.workers, feeding.feed);
    return outcome;
}

bool ring_hand_over(Transfer *transfer) {
    Feeding feeding = {
        .transfer = transfer, .workers = transfer->device->workers, .host_only = true};
    feeding.feed = workers_take_feed(feeding.workers);
    if (!feeding.feed)
        return false;
    transfer->lane->progress->device = FINISHED;
    open_feed(&feeding, 0);
    attend(&feeding);
    workers_give_feed(feeding.workers, feeding.feed);
    return true;
}
