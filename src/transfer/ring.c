/* Decides whether the ring takes a copy. Whatever is unusual, or fails before a byte has moved,
   goes to the driver, whose answer is then the vendor runtime's by construction. */
#include "transfer/ring.h"

#include "core/settings.h"
#include "transfer/crowding.h"
#include "transfer/payback.h"
#include "transfer/pipeline.h"
#include "transfer/polling.h"
#include "transfer/ranges.h"
#include "transfer/slots.h"
#include "transfer/streams.h"
#include "transfer/unobserved.h"
#include "transfer/workers.h"

/* Pinning the ring and starting the workers takes about as long as the ring saves on this much. */
static Payback traffic = {.price = 128 << 20};

static bool set_up(int workers) {
    if (pool_pin(&slots) && workers_start(workers))
        return true;
    payback_restart(&traffic);
    return false;
}

/* A blocking copy also prints what earlier kernels left with printf, which no poll does. One within
   the host does both, and gives the device no work. */
static Status wait_for_earlier_work(Ordering ordering) {
    char bytes[2] = {0};
    if (!ordering.blocking)
        return poll_marker(ordering.stream, pace_of_context(), 0);
    return ORDERED(ordering, cuMemcpy, cuMemcpyAsync, (CUdeviceptr)&bytes[0],
                   (CUdeviceptr)&bytes[1], 1);
}

static Counter run_in_context(const Transfer *transfer, CUcontext context, int workers,
                              Status *status) {
    if (!is_plain_device_range(transfer->device.start, span_of(transfer->device, transfer->box),
                               context))
        return BYPASS_DEVICE_RANGE;
    if (reads_host_memory_coherently())
        return BYPASS_COHERENT;
    if (copy_threads_setting() == SETTING_UNSET) {
        if (!payback_add(&traffic, volume_of(transfer->box)))
            return BYPASS_EARLY;
        if (skip_for_crowding(volume_of(transfer->box)))
            return BYPASS_CROWDED;
    }
    if (!set_up(workers))
        return BYPASS_UNAVAILABLE;
    workers_wake();
    /* Earlier work may write the source, or be blocked for long: wait for it holding no slot. */
    if (wait_for_earlier_work(transfer->ordering) != 0)
        return BYPASS_UNAVAILABLE;
    return pipeline_run(transfer, status);
}

static Counter run_unobserved(const Transfer *transfer, int workers, Status *status) {
    Observed observed;
    CUcontext context = NULL;
    Counter route = BYPASS_UNAVAILABLE;
    if (begin_unobserved(&observed) != 0)
        return route;
    if (push_context_of(transfer->ordering.stream, &context) == 0) {
        route = run_in_context(transfer, context, workers, status);
        pop_context();
    }
    end_unobserved(&observed);
    return route;
}

static bool is_pageable(Region region, Box box) {
    return is_pageable_range(region.start, span_of(region, box));
}

static Counter route_copy(Region to, Region from, Box box, enum cudaMemcpyKind kind,
                          Ordering ordering, Status *status) {
    const bool upload = kind != cudaMemcpyDeviceToHost && is_pageable(from, box);
    if (!upload && (kind == cudaMemcpyHostToDevice || !is_pageable(to, box)))
        return BYPASS_HOST_RANGE;
    const int workers = workers_allowed();
    if (workers == 0)
        return BYPASS_DISABLED;
    if (may_be_capturing(ordering.stream))
        return BYPASS_CAPTURING;
    const Transfer transfer = {upload ? from : to, upload ? to : from, box, upload, ordering};
    return run_unobserved(&transfer, workers, status);
}

bool ring_copy(Region to, Region from, Box box, enum cudaMemcpyKind kind, Ordering ordering,
               Status *status) {
    if (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToHost &&
        kind != cudaMemcpyDefault)
        return false;
    const Counter route = route_copy(to, from, box, kind, ordering, status);
    counter_add(route, 1);
    if (route == RING_COPIES && *status == 0)
        counter_add(RING_BYTES, volume_of(box));
    return route == RING_COPIES;
}
