/* Any copy that is unusual, or that fails before the launch, falls back to the driver. Its result
   then matches NVIDIA's runtime by construction. */
#include "staging/ring.h"

#include "os/clock.h"
#include "os/pages.h"
#include "staging/ranges.h"

enum {
    /* Staging this many bytes saves about as much time as it takes to pin the staging buffer and
       start the worker threads. */
    PRICE = 128 << 20,
    LARGEST_SKIPPED = 128 << 20,
    /* Backing off skips only copies up to this multiple of the size that got no help. The CPUs may
       be busy only briefly, and a much longer copy would outlast that. */
    LIKE_SIZE_FACTOR = 4,
    SMALLEST_FOR_ONE_WORKER = 8 << 20, /* Below this, the graph costs more than one worker saves. */
    WIDE_ROW = 4 << 10,
    PAYS_FOR_A_GRAPH = 16 << 20,
    BYTES_FOR_EACH_THRIFTY_WORKER = 4 << 20,
    STALLED_NS = 150000,
    /* The stream still reports busy for a moment after the graph writes FINISHED. */
    RETIREMENT_NS = 4000
};

/* 30 MiB, which leaves 2 MiB of a 32 MiB total for small downloads. */
static const PoolShape RING = {.size = 30 << 20, .slot_count = MOST_SLOTS, .slot_units = 30};

/* Signals are blocked while this thread holds a piece: a handler might never return, or might wait
   for the copy. */
static size_t help(Feed *feed) {
    sigset_t previous;
    block_signals(&previous);
    const size_t moved = feed_help(feed, NULL, false);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return moved;
}

/* The calling thread copies too, so the copy finishes even if no worker thread gets a CPU. */
static Status follow(Transfer *transfer, Feed *feed, size_t *moved_by_caller) {
    const Progress *progress = transfer->lane->progress;
    int64_t busy = now_ns();
    for (unsigned seen = NOT_STARTED; seen != FINISHED;) {
        const unsigned device = progress->device;
        const bool has_work = feed_has_work(feed);
        if (has_work)
            workers_wake(&transfer->staging->workers);
        if (seen == NOT_STARTED && device != seen && transfer->ordering.blocking)
            transfer_begin_flush(transfer);
        if (has_work)
            *moved_by_caller += help(feed);
        if (has_work || device != seen) {
            seen = device;
            busy = now_ns();
            continue;
        }
        const int64_t stalled = now_ns() - busy;
        TRY(transfer_check(transfer, stalled));
        /* If a worker thread seems stalled, sleep to free a CPU for it. */
        pause_after(stalled, stalled < STALLED_NS ? PACE_SPIN
                             : feed->helpers > 0  ? PACE_SLEEP
                                                  : transfer->pace);
    }
    return CUDA_SUCCESS;
}

static void note_help(Staging *staging, size_t size, size_t moved_by_caller) {
    const bool helped = moved_by_caller <= size - size / 4;
    if (!helped)
        staging->unhelped_size = size;
    backoff_note(&staging->crowding, helped);
}

/* Without help from workers, staging is slower than the driver for copies that fit a large
   cache. */
static bool skips_for_crowding(Staging *staging, size_t size) {
    return size <= LARGEST_SKIPPED && size / LIKE_SIZE_FACTOR <= staging->unhelped_size &&
           backoff_skips(&staging->crowding);
}

static void linger(int64_t duration_ns) {
    for (const int64_t start = now_ns(); now_ns() - start < duration_ns;)
        pause_after(0, PACE_SPIN);
}

static Outcome run_launched(Transfer *transfer, Feed *feed) {
    Staging *staging = transfer->staging;
    Progress *progress = transfer->lane->progress;
    size_t moved_by_caller = 0;
    feed->attended = true;
    const Status status = follow(transfer, feed, &moved_by_caller);
    feed_close(feed);
    const bool started = progress->device != NOT_STARTED;
    /* If the graph is still running after the failure, release it so that it does not block its
       stream. */
    if (status != 0)
        progress->host = feed->units;
    if (transfer->ordering.blocking)
        transfer_end_flush(transfer);
    if (transfer->ordering.blocking && !transfer->upload)
        linger(RETIREMENT_NS);
    /* Only a copy that ran alone counts towards backing off. Concurrent copies share the workers,
       so each gets less help, but staging still pays off for them. */
    if (status == 0 && workers_have_one_feed(&staging->workers))
        note_help(staging, volume_of(transfer->box), moved_by_caller);
    return (Outcome){started ? ROUTE_RING : ROUTE_UNAVAILABLE, true, status};
}

static Region staged_layout(const Transfer *transfer) {
    const Region device = transfer->device_region;
    const Box box = transfer->box;
    const bool with_gaps = volume_of(transfer->device_box) > volume_of(box);
    return with_gaps ? (Region){0, device.pitch, device.rows_per_slice}
                     : (Region){0, box.width, box.height};
}

/* A pitched copy needs a new graph for each new address. With wide rows, the driver is nearly as
   fast as a staged copy that must first build its graph. */
static bool pays_only_with_a_kept_graph(const Transfer *transfer) {
    const Box box = transfer->device_box;
    return box.width != volume_of(box) && box.width >= WIDE_ROW &&
           volume_of(box) < PAYS_FOR_A_GRAPH;
}

/* Wakes the worker threads before the launch, which may block until they have fed the whole
   copy. */
static Outcome run_in_lane(Transfer *transfer, Feed *feed) {
    Lane *lane = transfer->lane;
    Workers *workers = &transfer->staging->workers;
    const HostSide host = describe_host_side(transfer->host_region, transfer->box,
                                             staged_layout(transfer), transfer->upload);
    if (!transfer_prepare(transfer, true)) {
        payback_restart(&transfer->device->ring.traffic);
        return (Outcome){.route = ROUTE_UNAVAILABLE};
    }
    if (pays_only_with_a_kept_graph(transfer))
        backoff_note(&transfer->staging->new_graphs, !transfer->holds_others);
    feed_open(feed, &host, lane->buffer, lane->capacity, lane->progress);
    workers_wake(workers);
    if (transfer_launch(transfer))
        return run_launched(transfer, feed);
    feed_close(feed);
    return (Outcome){.route = ROUTE_UNAVAILABLE};
}

/* A copy never waits for slots, since later work could overtake it in the stream meanwhile. */
static Outcome run_in_pool(Transfer *transfer, Pool *pool) {
    Workers *workers = &transfer->staging->workers;
    transfer->lane = pool_take(pool, units_in(volume_of(transfer->device_box)));
    Feed *feed = transfer->lane ? workers_take_feed(workers) : NULL;
    if (!feed)
        return (Outcome){.route = ROUTE_BUSY};
    const Outcome outcome = run_in_lane(transfer, feed);
    workers_give_feed(workers, feed);
    return outcome;
}

static bool is_pageable(Region region, Box box) {
    return is_pageable_range(region.start, span_of(region, box));
}

/* A download with narrow gaps between rows is copied as one row, gaps included, because a one-row
   graph can be reused at any address. */
static Box box_for_device(const Transfer *transfer) {
    const size_t size = volume_of(transfer->box);
    const size_t span = span_of(transfer->device_region, transfer->box);
    const size_t tolerated = transfer->upload ? size : size + size / 3;
    return span <= tolerated ? (Box){span, 1, 1} : transfer->box;
}

static bool find_host_side(Transfer *transfer, const Copy *copy) {
    transfer->upload = copy->direction != DOWNLOAD && is_pageable(copy->from, copy->box);
    transfer->host_region = transfer->upload ? copy->from : copy->to;
    transfer->device_region = transfer->upload ? copy->to : copy->from;
    return transfer->upload || (copy->direction != UPLOAD && is_pageable(copy->to, copy->box));
}

/* Returns ROUTE_UNCOUNTED if the copy should be staged, or the reason for falling back. */
static Route judge(Transfer *transfer, int workers, bool automatic) {
    Staging *staging = transfer->staging;
    const size_t size = volume_of(transfer->box);
    const Route route = transfer_locate(transfer);
    if (route != ROUTE_UNCOUNTED)
        return route;
    transfer->device_box = box_for_device(transfer);
    if (automatic &&
        (!payback_add(&transfer->device->ring.traffic, size, PRICE) ||
         (pays_only_with_a_kept_graph(transfer) && backoff_skips(&staging->new_graphs))))
        return ROUTE_EARLY;
    const bool too_few = workers == 1 && size < SMALLEST_FOR_ONE_WORKER;
    if ((automatic && (too_few || skips_for_crowding(staging, size))) ||
        !threads_serve_caller(&staging->threads))
        return ROUTE_CROWDED;
    /* The program's fault handler expects to run on the calling thread, and may longjmp out. */
    if (may_reach_fault_handler(transfer->host_region.start,
                                span_of(transfer->host_region, transfer->box), !transfer->upload))
        return ROUTE_HOST_RANGE;
    return ROUTE_UNCOUNTED;
}

Outcome ring_copy(Transfer *transfer, const Copy *copy) {
    Staging *staging = transfer->staging;
    if (!find_host_side(transfer, copy))
        return (Outcome){.route = ROUTE_HOST_RANGE};
    const int setting = staging->settings.for_ring();
    const int workers = workers_allowed(setting);
    const Route route =
        workers ? judge(transfer, workers, setting == AUTOMATIC_WORKERS) : ROUTE_DISABLED;
    if (route != ROUTE_UNCOUNTED)
        return (Outcome){.route = route};
    Pool *pool = transfer_set_up(transfer, &transfer->device->ring, RING, workers);
    /* A program that asks for blocking waits wants low CPU use, so wake fewer worker threads. */
    const size_t thrifty = volume_of(copy->box) / BYTES_FOR_EACH_THRIFTY_WORKER;
    const int engaged = transfer->pace == PACE_SLEEP ? (int)smaller(thrifty, workers) : workers;
    if (pool && workers_engage(&staging->workers, engaged))
        return run_in_pool(transfer, pool);
    payback_restart(&transfer->device->ring.traffic);
    return (Outcome){.route = ROUTE_UNAVAILABLE};
}
