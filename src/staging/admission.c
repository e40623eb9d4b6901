#include "staging/admission.h"

#include "os/clock.h"
#include "os/pages.h"
#include "staging/ranges.h"
#include "staging/shared_link.h"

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
    BYTES_FOR_EACH_THRIFTY_WORKER = 4 << 20,
    SMALLEST_FOR_TWO_WORKERS = 1 << 20,
    LEAN_WORKERS = 3,
    PAGE = 4096
};

/* 30 MiB, which leaves 2 MiB of a 32 MiB total for small downloads. */
static const PoolShape RING = {.size = 30 << 20, .slot_count = MOST_SLOTS, .slot_units = 60};
static const PoolShape LEAN_RING = {.size = 6 << 20, .slot_count = 8, .slot_units = 24};

/* Remembers pages that the driver knows, since querying it would slow an asynchronous copy to
   pinned memory by 5%. A stale entry is harmless: that copy just falls back to the driver. */
bool may_be_pageable(Staging *staging, uintptr_t address) {
    const uintptr_t page = address / PAGE;
    _Atomic uintptr_t *known = &staging->pinned_pages[page % REMEMBERED_PAGES];
    if (page == 0 || *known == page)
        return false;
    if (is_unknown_to_driver(address))
        return true;
    atomic_store_explicit(known, page, memory_order_relaxed);
    return false;
}

void note_help(const Transfer *transfer, size_t moved_by_caller, int64_t device_lag_ns) {
    Staging *staging = transfer->staging;
    const size_t size = volume_of(transfer->box);
    const size_t buffered = smaller(size, (size_t)transfer->lane->capacity * UNIT);
    const bool helped = moved_by_caller <= size - size / 4 &&
                        !is_wasted_on_link(size, buffered, transfer->upload, device_lag_ns);
    if (size >= SMALLEST_RING_COPY && !helped)
        staging->unhelped_size = size;
    backoff_note(size >= SMALLEST_RING_COPY ? &staging->crowding : &staging->runs, helped);
}

/* Without help from workers, staging is slower than the driver for copies that fit a large
   cache. */
static bool skips_for_crowding(Staging *staging, size_t size) {
    return size <= LARGEST_SKIPPED && size / LIKE_SIZE_FACTOR <= staging->unhelped_size &&
           backoff_skips(&staging->crowding);
}

/* A pitched copy needs a new graph for each new address. With wide rows, the driver is nearly as
   fast as a staged copy that must first build its graph. */
static bool pays_only_with_a_kept_graph(const Transfer *transfer) {
    const Box box = transfer->device_box;
    return box.width != volume_of(box) && box.width >= WIDE_ROW &&
           volume_of(box) < PAYS_FOR_A_GRAPH;
}

void note_graph(const Transfer *transfer) {
    if (pays_only_with_a_kept_graph(transfer))
        backoff_note(&transfer->staging->new_graphs, !transfer->was_set_up);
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

/* As many as keep a run's CPU time within three times the driver's. */
static int workers_worth_waking(size_t size) {
    return size < 1 << 20 ? 3 : size < 2 << 20 ? 4 : size < 4 << 20 ? 5 : size < 16 << 20 ? 6 : 8;
}

static int fewest_workers_that_pay(size_t size) {
    return size < SMALLEST_FOR_TWO_WORKERS ? 3 : size < SMALLEST_FOR_ONE_WORKER ? 2 : 1;
}

/* Returns ROUTE_RING if the copy should be staged, or the reason for falling back. */
static Route judge(Transfer *transfer, int workers, bool automatic) {
    Staging *staging = transfer->staging;
    const size_t size = volume_of(transfer->box);
    const bool large = size >= SMALLEST_RING_COPY;
    const Route route = transfer_locate(transfer);
    if (route != ROUTE_UNCOUNTED)
        return route;
    transfer->device_box = box_for_device(transfer);
    if (automatic &&
        (!payback_add(&transfer->device->ring.traffic, size, PRICE) ||
         (pays_only_with_a_kept_graph(transfer) && backoff_skips(&staging->new_graphs))))
        return ROUTE_EARLY;
    if ((automatic && (workers < fewest_workers_that_pay(size) ||
                       (large && skips_for_crowding(staging, size)))) ||
        !threads_serve_caller(&staging->threads))
        return ROUTE_CROWDED;
    /* The program's fault handler expects to run on the calling thread, and may longjmp out. */
    if (may_reach_fault_handler(transfer->host_region.start,
                                span_of(transfer->host_region, transfer->box), !transfer->upload))
        return ROUTE_HOST_RANGE;
    return ROUTE_RING;
}

/* A program that asks for blocking waits wants low CPU use, so it gets fewer workers. */
static size_t workers_to_engage(const Transfer *transfer, int workers, bool automatic) {
    const size_t size = volume_of(transfer->box);
    if (transfer->pace == PACE_SLEEP)
        return smaller(size < BYTES_FOR_EACH_THRIFTY_WORKER ? 1
                                                            : size / BYTES_FOR_EACH_THRIFTY_WORKER,
                       workers);
    /* The driver's uploads are slower than its downloads, which leaves CPU time for one more. */
    const int extra = transfer->upload && size >= SMALLEST_RING_COPY;
    return automatic ? smaller(workers_worth_waking(size) + extra, workers) : (size_t)workers;
}

static Route admit(Transfer *transfer, const Copy *copy) {
    if (!find_host_side(transfer, copy))
        return ROUTE_HOST_RANGE;
    const int setting = transfer->staging->settings.for_ring();
    const bool automatic = setting == AUTOMATIC_WORKERS;
    const bool lean = transfer->staging->settings.lean;
    const int allowed = workers_allowed(setting);
    const int workers = lean && automatic && allowed > LEAN_WORKERS ? LEAN_WORKERS : allowed;
    const Route route = workers ? judge(transfer, workers, automatic) : ROUTE_DISABLED;
    if (route != ROUTE_RING)
        return route;
    if (transfer_set_up(transfer, &transfer->device->ring, lean ? LEAN_RING : RING, workers) &&
        workers_engage(transfer->device->workers,
                       (int)workers_to_engage(transfer, workers, automatic)))
        return ROUTE_RING;
    payback_restart(&transfer->device->ring.traffic);
    return ROUTE_UNAVAILABLE;
}

Route admit_large_copy(Transfer *transfer, const Copy *copy) {
    const Route route = admit(transfer, copy);
    if (route == ROUTE_RING)
        copy_run_join(&transfer->staging->run, volume_of(copy->box), now_ns());
    return route;
}

bool admit_medium_copy(Transfer *transfer, const Copy *copy) {
    const bool admitted = admit(transfer, copy) == ROUTE_RING;
    if (!admitted)
        backoff_note(&transfer->staging->runs, false);
    return admitted;
}

/* A worker takes longer to wake than a medium copy does, so the driver has the copies until enough
   of them are polling. If none has been started, the copy that is admitted starts them. */
static bool has_ready_workers(Staging *staging, Workers *workers, size_t size) {
    const int fewest = fewest_workers_that_pay(size);
    if (!workers || workers->started < fewest || workers->polling >= fewest)
        return true;
    workers_engage(workers, workers_worth_waking(size));
    workers_stand_by(workers, staging->run.deadline_ns);
    return false;
}

bool may_be_medium_copy(Staging *staging, const Copy *copy) {
    const size_t size = volume_of(copy->box);
    const int setting = staging->settings.for_small_downloads();
    int ordinal = 0;
    if (setting == 0 ||
        !((copy->direction != DOWNLOAD && may_be_pageable(staging, copy->from.start)) ||
          (copy->direction != UPLOAD && may_be_pageable(staging, copy->to.start))))
        return false;
    if (setting != AUTOMATIC_WORKERS)
        return true;
    if (!copy_run_join(&staging->run, size, now_ns()) || backoff_skips(&staging->runs) ||
        pace_of_context() == PACE_SLEEP || driver.cuCtxGetDevice(&ordinal) != 0)
        return false;
    StagingDevice *device = &staging->devices[ordinal];
    return payback_add(&device->ring.traffic, size, PRICE) &&
           has_ready_workers(staging, device->workers, size);
}
