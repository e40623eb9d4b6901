/* Decides which copies may be staged. Any copy that is unusual falls back to the driver, so its
   result matches NVIDIA's runtime by construction. */
#include "driver/platform.h"
#include "driver/ranges.h"
#include "driver/streams.h"
#include "os/clock.h"
#include "os/pages.h"
#include "staging/engine.h"

enum {
    /* The driver's asynchronous uploads of up to this size need not wait for earlier work. A staged
       copy always does, so it cannot stand in for them. */
    LARGEST_BUFFERED_UPLOAD = 2 << 20,
    DEFAULT_WORKERS = 12,
    LEAN_WORKERS = 4,
    BYTES_FOR_EACH_THRIFTY_WORKER = 4 << 20,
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

static bool is_buffered_if_upload(const Copy *copy) {
    return !copy->ordering.blocking && volume_of(copy->box) <= LARGEST_BUFFERED_UPLOAD;
}

bool may_stage_medium_copy(Staging *staging, const Copy *copy, Outcome *fallback) {
    const int setting = settings.copy_threads;
    int ordinal = 0;
    if (setting == 0)
        return false;
    const bool upload = copy->direction != DOWNLOAD && !is_buffered_if_upload(copy) &&
                        may_be_pageable(staging, copy->from.start);
    if (!upload && (copy->direction == UPLOAD || !may_be_pageable(staging, copy->to.start)))
        return false;
    fallback->job = (Job){.bytes = volume_of(copy->box),
                          .upload = upload,
                          .workers = DEFAULT_WORKERS,
                          .start_ns = now_ns()};
    if (setting != SETTING_UNSET)
        return true;
    if (bare.cuCtxGetDevice(&ordinal) != 0)
        return false;
    fallback->model = &staging->devices[ordinal].model;
    return model_favours_staging(fallback->model, fallback->job);
}

static bool is_pageable(Region region, Box box) {
    return is_pageable_range(region.start, span_of(region, box));
}

/* A download with narrow gaps between rows is copied as one row, gaps included, because a one-row
   graph can be reused at any address. */
static bool find_host_side(Transfer *transfer, const Copy *copy) {
    const bool upload = copy->direction != DOWNLOAD && is_pageable(copy->from, copy->box);
    const Region device = upload ? copy->to : copy->from;
    const size_t size = volume_of(copy->box);
    const size_t span = span_of(device, copy->box);
    const bool as_one_row = span <= (upload ? size : size + size / 3);
    transfer->host_region = upload ? copy->from : copy->to;
    transfer->plan = (Plan){
        .device = device, .box = as_one_row ? (Box){span, 1, 1} : copy->box, .upload = upload};
    return upload || (copy->direction != UPLOAD && is_pageable(copy->to, copy->box));
}

/* The driver's copy of another context's memory may also wait for that context's legacy stream,
   which a graph does not. A green context's graphs would end before the memory that it pins. */
static Route locate_in_current_context(Staging *staging, Transfer *transfer) {
    Plan *plan = &transfer->plan;
    CUgreenCtx green = NULL;
    int ordinal = 0;
    if (bare.cuCtxGetId(NULL, &transfer->context_id) != 0 || bare.cuCtxGetDevice(&ordinal) != 0)
        return BYPASS_UNAVAILABLE;
    transfer->device = &staging->devices[ordinal];
    transfer->pace = pace_of_context();
    plan->memory = kind_of_range(plan->device.start, span_of(plan->device, plan->box),
                                 transfer->context, ordinal);
    bare.cuStreamGetGreenCtx(transfer->ordering.stream, &green);
    return plan->memory == OTHER_MEMORY || green ? BYPASS_DEVICE_RANGE : RING_COPIES;
}

static Route locate(Staging *staging, Transfer *transfer) {
    CUcontext current = NULL;
    if (may_be_capturing(transfer->ordering.stream))
        return BYPASS_CAPTURING;
    if (bare.cuStreamGetCtx(transfer->ordering.stream, &transfer->context) != 0 ||
        bare.cuCtxGetCurrent(&current) != 0)
        return BYPASS_UNAVAILABLE;
    if (current == transfer->context)
        return locate_in_current_context(staging, transfer);
    if (bare.cuCtxPushCurrent(transfer->context) != 0)
        return BYPASS_UNAVAILABLE;
    const Route route = locate_in_current_context(staging, transfer);
    pop_context();
    return route;
}

/* Nobody has run the engine on the last three, so there it takes a setting. */
static Route fitness_of(StagingDevice *device, bool automatic) {
    if (!device->examined) {
        const Route found = uses_host_page_tables(device->ordinal) ? BYPASS_COHERENT
                            : !automatic                           ? RING_COPIES
                            : is_shared_by_mps(device->ordinal)    ? BYPASS_MPS
                            : is_on_wsl()                          ? BYPASS_WSL
                            : is_in_confidential_machine()         ? BYPASS_CONFIDENTIAL
                                                                   : RING_COPIES;
        if (found != RING_COPIES)
            device->fitness = found;
        device->examined = true;
    }
    return device->fitness;
}

/* A device writes at half speed to memory in a core's own cache, so a long download's workers must
   not be enough to hold the whole ring in theirs. With page faults to take, it needs more. */
static size_t workers_worth_waking(const Transfer *transfer) {
    const size_t mib = transfer->job.bytes >> 20;
    const Region host = transfer->host_region;
    if (transfer->job.upload)
        return mib < 1 ? 4 : mib < 2 ? 5 : mib < 4 ? 6 : mib < 16 ? 8 : mib < 64 ? 9 : 12;
    if (mib < 16)
        return mib < 1 ? 4 : 8;
    return would_fault(address_of(host, transfer->box, transfer->job.bytes / 4), true) ? 9 : 7;
}

/* More would gain little for their CPU time. A program that asks for blocking waits wants low CPU
 * use. */
static int workers_to_wake(const Transfer *transfer) {
    const size_t thrifty = 1 + volume_of(transfer->box) / BYTES_FOR_EACH_THRIFTY_WORKER;
    return (int)smaller(transfer->workers, transfer->pace == PACE_SLEEP ? thrifty
                                           : transfer->automatic ? workers_worth_waking(transfer)
                                                                 : MOST_WORKERS);
}

/* Each calling thread spins in the driver, so by default they may take half of the CPUs. */
static void share_out_cpus(Transfer *transfer) {
    const int setting = settings.copy_threads;
    transfer->automatic = setting == SETTING_UNSET;
    const int cpus = transfer->automatic ? usable_cpus() : 0;
    const int most = settings.lean ? LEAN_WORKERS : DEFAULT_WORKERS;
    transfer->workers = transfer->automatic ? (int)smaller(cpus - 1, most) : setting;
    transfer->most_copies = transfer->automatic ? cpus / 2 : setting;
}

Route admit(Staging *staging, const Copy *copy, Transfer *transfer) {
    if (!find_host_side(transfer, copy) || (transfer->plan.upload && is_buffered_if_upload(copy)))
        return BYPASS_HOST_RANGE;
    const bool upload = transfer->plan.upload;
    transfer->job = (Job){.bytes = volume_of(copy->box), .upload = upload};
    share_out_cpus(transfer);
    Route route = transfer->workers > 0 ? locate(staging, transfer) : BYPASS_DISABLED;
    if (route == RING_COPIES)
        route = fitness_of(transfer->device, transfer->automatic);
    if (route != RING_COPIES)
        return route;
    transfer->job.workers = workers_to_wake(transfer);
    transfer->job.start_ns = now_ns();
    if ((transfer->automatic && !model_favours_staging(&transfer->device->model, transfer->job)) ||
        !threads_serve_caller(&staging->threads))
        return BYPASS_CROWDED;
    /* The program's fault handler expects to run on the calling thread, and may longjmp out. */
    return may_reach_fault_handler(transfer->host_region.start,
                                   span_of(transfer->host_region, copy->box), !upload)
               ? BYPASS_HOST_RANGE
               : RING_COPIES;
}
