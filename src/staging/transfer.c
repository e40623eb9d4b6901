/* Gets an admitted copy its context's pool, slots and, if it needs one, a graph. */
#include "os/clock.h"
#include "os/exit_hook.h"
#include "staging/engine.h"

enum {
    PATIENCE_WITH_A_SETTING_NS = 2000000000 /* A busy machine alone must not stop staging then. */
};

/* Takes a graph, if the copy needs one. */
static bool get_ready(Transfer *transfer) {
    Pool *pool = transfer->pool;
    if (!pool->tested[transfer->plan.upload] || transfer->device->workers_tried < transfer->workers)
        return false;
    if (transfer->plan.direct)
        return true;
    transfer->kept = chain_cache_take(&pool->chains, &transfer->plan);
    return transfer->kept != NULL;
}

/* The helper may be waiting for another thread's pageable copy, and that copy for this one. So the
   wait is bounded, and once one has run out, no copy waits until the helper has finished. */
static Route set_up_for(Transfer *transfer) {
    StagingDevice *device = transfer->device;
    Pool *pool = transfer->pool;
    const bool in_use = pool_is_in_use(pool);
    const int64_t price = in_use ? price_of_graph(transfer->plan.chunks) : PRICE_OF_PINNING_NS;
    int64_t patience = PATIENCE_WITH_A_SETTING_NS;
    if (transfer->automatic && !model_may_set_up(&device->model, now_ns()))
        return BYPASS_UNAVAILABLE;
    if (transfer->automatic)
        patience = model_plan_set_up(&device->model, transfer->job, price, pool->helper.pending);
    if (patience == NO_SET_UP)
        return BYPASS_EARLY;
    if (!set_up_begin(transfer))
        return BYPASS_UNAVAILABLE;
    const bool waits = patience > 0 && !pool->helper.overdue;
    const bool finished = waits && helper_await(&pool->helper, patience);
    const int64_t now = now_ns();
    /* A graph for one pitched address may never be used again. */
    if (in_use && !is_one_row(transfer->plan.box))
        model_charge(&device->model, transfer->job, waits ? now - transfer->job.start_ns : price);
    transfer->job.start_ns = now;
    if (!waits)
        return patience > 0 ? BYPASS_BUSY : BYPASS_EARLY;
    if (device->fitness != RING_COPIES)
        return device->fitness;
    return get_ready(transfer)        ? RING_COPIES
           : finished && pool->failed ? BYPASS_UNAVAILABLE
                                      : BYPASS_BUSY;
}

/* Until the copy had its slots, another context could take over a pool that is not pinned. */
static Route run_in_slots(Transfer *transfer, size_t first, size_t capacity) {
    Pool *pool = transfer->pool;
    if (pool->context_id != transfer->context_id)
        return BYPASS_BUSY;
    transfer->plan.first = first;
    transfer->plan.capacity = capacity;
    transfer->plan.wraps = units_in(volume_of(transfer->plan.box)) > capacity;
    transfer->plan.chunks = transfer->plan.direct ? 1 : chunks_for(&transfer->plan);
    Route route = get_ready(transfer) ? RING_COPIES : set_up_for(transfer);
    if (route != RING_COPIES)
        return route;
    run_first_at_exit(abandon_own_copy);
    if (transfer->plan.direct)
        return direct_upload(transfer);
    route = ring_copy(transfer);
    chain_cache_give(&pool->chains, transfer->kept);
    return route;
}

/* A pitched copy cannot rotate, because its graph is tied to its slots. */
static Route run_in_ring(Transfer *transfer) {
    const Plan *plan = &transfer->plan;
    Slots *slots = &transfer->pool->slots;
    const Share share =
        slots_take(slots, units_in(volume_of(plan->box)), !plan->upload && is_one_row(plan->box));
    if (!share.slots)
        return BYPASS_BUSY;
    const Route route = run_in_slots(transfer, share.first, share.capacity);
    slots_give(slots, share);
    return route;
}

static Route run_directly(Transfer *transfer) {
    Pool *pool = transfer->pool;
    if (!slots_take_upload_slot(&pool->slots))
        return BYPASS_BUSY;
    const Route route =
        run_in_slots(transfer, start_of_upload_slot(pool), units_in(transfer->job.bytes));
    slots_give_upload_slot(&pool->slots);
    return route;
}

/* A copy never waits for slots, since later work could overtake it in the stream meanwhile. */
Route transfer_run(Transfer *transfer) {
    transfer->pool = pool_for(transfer->device, transfer->context, transfer->context_id);
    if (!transfer->pool)
        return BYPASS_UNAVAILABLE;
    return transfer->plan.direct ? run_directly(transfer) : run_in_ring(transfer);
}
