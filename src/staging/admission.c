#include "staging/admission.h"

#include "os/clock.h"
#include "os/pages.h"
#include "staging/ranges.h"
#include "staging/staffing.h"

enum {
    /* Staging this many bytes saves about as much time as it takes to pin the staging buffer and
       start the worker threads. */
    PRICE = 128 << 20,
    WIDE_ROW = 4 << 10,
    DEFAULT_WORKERS = 9,
    LEAN_WORKERS = 4,
    PAGE = 4096
};

/* Remembers pages that the driver knows, since querying it would slow an asynchronous copy to
   pinned memory by 5%. A stale entry is harmless: that copy just falls back to the driver. */
static bool may_be_pageable(Staging *staging, uintptr_t address) {
    const uintptr_t page = address / PAGE;
    _Atomic uintptr_t *known = &staging->pinned_pages[page % REMEMBERED_PAGES];
    if (page == 0 || *known == page)
        return false;
    if (is_unknown_to_driver(address))
        return true;
    atomic_store_explicit(known, page, memory_order_relaxed);
    return false;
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

static bool is_buffered_if_upload(const Copy *copy) {
    return !copy->ordering.blocking && volume_of(copy->box) <= LARGEST_BUFFERED_UPLOAD;
}

static bool find_host_side(Transfer *transfer, const Copy *copy) {
    transfer->upload = copy->direction != DOWNLOAD && is_pageable(copy->from, copy->box);
    transfer->host_region = transfer->upload ? copy->from : copy->to;
    transfer->device_region = transfer->upload ? copy->to : copy->from;
    return transfer->upload || (copy->direction != UPLOAD && is_pageable(copy->to, copy->box));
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
        (!payback_add(&transfer->device->traffic, size, PRICE) ||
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

static Route set_up(Transfer *transfer, int workers, bool automatic) {
    const Route route = transfer_set_up(transfer, workers);
    if (route == ROUTE_UNAVAILABLE)
        payback_restart(&transfer->device->traffic);
    if (route == ROUTE_RING)
        workers_engage(transfer->device->workers,
                       (int)workers_to_engage(transfer, workers, automatic));
    return route;
}

static Route admit_with_setting(Transfer *transfer, int workers) {
    const Route route = workers ? judge(transfer, workers, false) : ROUTE_DISABLED;
    return route == ROUTE_RING ? set_up(transfer, workers, false) : route;
}

/* Each calling thread spins in the driver, so the callers may take at most half of the CPUs. */
static Route admit_by_default(Transfer *transfer) {
    const int cpus = usable_cpus();
    const int workers =
        (int)smaller(cpus - 1, transfer->staging->settings.lean ? LEAN_WORKERS : DEFAULT_WORKERS);
    Route route = workers ? judge(transfer, workers, true) : ROUTE_DISABLED;
    if (route == ROUTE_RING)
        route = set_up(transfer, workers, true);
    if (route != ROUTE_RING)
        return route;
    Workers *present = transfer->device->workers;
    if (workers_feeds_in_use(present) >= cpus / 2)
        return ROUTE_BUSY;
    return workers_turn_up(transfer->staging, present, volume_of(transfer->box)) ? ROUTE_RING
                                                                                 : ROUTE_CROWDED;
}

static Route admit(Transfer *transfer, const Copy *copy) {
    if (!find_host_side(transfer, copy))
        return ROUTE_HOST_RANGE;
    if (transfer->upload && is_buffered_if_upload(copy))
        return ROUTE_UNCOUNTED;
    const int setting = transfer->staging->settings.for_large_copies();
    return setting == AUTOMATIC_WORKERS ? admit_by_default(transfer)
                                        : admit_with_setting(transfer, setting);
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

bool may_be_medium_copy(Staging *staging, const Copy *copy) {
    const size_t size = volume_of(copy->box);
    const int setting = staging->settings.for_medium_copies();
    int ordinal = 0;
    if (setting == 0 || !((copy->direction != DOWNLOAD && !is_buffered_if_upload(copy) &&
                           may_be_pageable(staging, copy->from.start)) ||
                          (copy->direction != UPLOAD && may_be_pageable(staging, copy->to.start))))
        return false;
    if (setting != AUTOMATIC_WORKERS)
        return true;
    if (!copy_run_join(&staging->run, size, now_ns()) || backoff_skips(&staging->runs) ||
        pace_of_context() == PACE_SLEEP || driver.cuCtxGetDevice(&ordinal) != 0)
        return false;
    StagingDevice *device = &staging->devices[ordinal];
    return payback_add(&device->traffic, size, PRICE) &&
           has_ready_workers(staging, device->workers, size);
}
