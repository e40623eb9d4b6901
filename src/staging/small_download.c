#include "staging/small_download.h"

#include "driver/streams.h"
#include "os/clock.h"
#include "staging/admission.h"
#include "staging/host_copy.h"
#include "staging/ranges.h"
#include "staging/ring.h"
#include "staging/slots.h"

enum {
    /* Staging this many copies saves about as much time as it takes to pin the buffers. */
    PRICE = 256,
    /* Below this size, the graph costs as much as the pinned buffer saves. */
    SMALLEST_ASYNC_BY_DEFAULT = 32 << 10,
    /* From this size up, the driver is quicker unless the destination is in the cache. */
    SMALLEST_NEEDING_CACHE = 2 << 10,
    CACHE_MISS_NS = 60
};

static const PoolShape BUFFERS = {
    .size = 2 << 20, .slot_count = 7, .slot_units = LARGEST_SMALL_DOWNLOAD / UNIT};

bool may_be_small_download(Staging *staging, const Copy *copy) {
    const size_t size = copy->box.width;
    if (copy->direction == UPLOAD || size != volume_of(copy->box) || size > LARGEST_SMALL_DOWNLOAD)
        return false;
    const int setting = staging->settings.for_small_downloads();
    if (setting != AUTOMATIC_WORKERS)
        return setting > 0 && may_be_pageable(staging, copy->to.start);
    if (!copy->ordering.blocking && size < SMALLEST_ASYNC_BY_DEFAULT)
        return false;
    if (size >= SMALLEST_NEEDING_CACHE && backoff_skips(&staging->coldness)) {
        staging->skipped_last = true;
        return false;
    }
    return may_be_pageable(staging, copy->to.start);
}

/* For blocking calls only. A download to pageable memory always blocks, but one to our pinned
   buffer blocks only through the driver's synchronous call. */
static Outcome download_blocking(const Transfer *transfer) {
    launch_gate_shorten_hold(&transfer->staging->gate, transfer->holds_others);
    const Status status =
        ORDERED(transfer->ordering, cuMemcpyDtoH, cuMemcpyDtoHAsync, transfer->lane->buffer,
                transfer->device_region.start, transfer->box.width);
    return (Outcome){.handled = true, .status = status};
}

/* Uses a graph, since a copy followed by a synchronise would also wait for work that other threads
   queue between the two. */
static Outcome download_by_graph(Transfer *transfer) {
    const Progress *progress = transfer->lane->progress;
    const Status refusal =
        transfer_prepare(transfer, false) ? transfer_launch(transfer) : CUDA_ERROR_OUT_OF_MEMORY;
    if (refusal != 0) {
        payback_restart(&transfer->device->small.traffic);
        return has_hit_a_capture(refusal) ? (Outcome){.handled = true, .status = refusal}
                                          : (Outcome){0};
    }
    for (const int64_t start = now_ns(); progress->device != FINISHED;) {
        const int64_t waited = now_ns() - start;
        const Status status = transfer_check(transfer, waited);
        if (status != 0)
            return (Outcome){.handled = true, .status = status};
        pause_after(waited, transfer->pace);
    }
    return (Outcome){.handled = true};
}

static Lane *take_buffer(Transfer *transfer) {
    Path *path = &transfer->device->small;
    if (transfer->staging->settings.for_small_downloads() == AUTOMATIC_WORKERS &&
        !payback_add(&path->traffic, 1, PRICE))
        return NULL;
    if (transfer_set_up(transfer, path, BUFFERS, 0))
        return slots_take(transfer->pool, 1, ANY_SHARE);
    payback_restart(&path->traffic);
    return NULL;
}

static int64_t time_to_write(volatile char *byte, char value) {
    const int64_t start = now_ns();
    *byte = value;
    atomic_thread_fence(memory_order_seq_cst);
    return now_ns() - start;
}

/* Copies to the destination, and first tests whether it is in the CPU cache by timing two writes to
   one byte: the second is always a cache hit. */
static void hand_over(const Transfer *transfer, char *to) {
    const size_t size = transfer->box.width;
    /* Skip the test after a fallback: the driver's copy leaves the destination uncached. */
    if (size >= SMALLEST_NEEDING_CACHE &&
        !atomic_exchange(&transfer->staging->skipped_last, false)) {
        const char middle = transfer->lane->buffer[size / 2];
        const int64_t first = time_to_write(to + size / 2, middle);
        backoff_note(&transfer->staging->coldness,
                     first < time_to_write(to + size / 2, middle) + CACHE_MISS_NS);
    }
    host_copy(to, transfer->lane->buffer, size, FOR_THE_CACHE);
}

static bool can_stage(Transfer *transfer) {
    if (!transfer->ordering.blocking)
        return transfer_locate(transfer) == ROUTE_UNCOUNTED;
    /* Of the two default streams, only the per-thread one can be capturing. */
    if (transfer->ordering.stream == CU_STREAM_PER_THREAD && may_be_capturing(CU_STREAM_PER_THREAD))
        return false;
    return is_on_device(transfer->device_region.start) &&
           transfer_use_current_context(transfer) == ROUTE_UNCOUNTED;
}

static Outcome download_to_lane(Transfer *transfer) {
    if (!transfer->lane)
        return (Outcome){0};
    Outcome outcome =
        transfer->ordering.blocking ? download_blocking(transfer) : download_by_graph(transfer);
    if (outcome.handled && outcome.status == 0)
        outcome.route = ROUTE_SMALL_DOWNLOAD;
    return outcome;
}

Outcome small_download(Transfer *transfer, const Copy *copy) {
    transfer->device_region = copy->from;
    transfer->lane = can_stage(transfer) ? take_buffer(transfer) : NULL;
    const Outcome outcome = download_to_lane(transfer);
    if (outcome.route == ROUTE_SMALL_DOWNLOAD)
        hand_over(transfer, (char *)copy->to.start);
    return outcome;
}

/* A slot is larger than any small download, so the lane holds all of it. */
Outcome small_download_with_help(Transfer *transfer) {
    const size_t size = transfer->box.width;
    transfer->lane = slots_take(transfer->pool, units_in(size), ROTATING);
    const Outcome outcome = download_to_lane(transfer);
    if (outcome.route == ROUTE_SMALL_DOWNLOAD && !ring_hand_over(transfer))
        host_copy((char *)transfer->host_region.start, transfer->lane->buffer, size, FOR_THE_CACHE);
    return outcome;
}
