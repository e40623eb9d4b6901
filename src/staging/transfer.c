/* Gets an admitted copy its context's pool, slots and a graph. */
#include "os/clock.h"
#include "os/exit_hook.h"
#include "staging/engine.h"

enum {
    PATIENCE_WITH_A_SETTING_NS = 2000000000 /* A busy machine alone must not stop staging then. */
};

static bool take_chain(Transfer *transfer) {
    Pool *pool = transfer->pool;
    if (pool->tested[transfer->plan.upload] && transfer->device->workers_tried >= transfer->workers)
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
    return take_chain(transfer)       ? RING_COPIES
           : finished && pool->failed ? BYPASS_UNAVAILABLE
                                      : BYPASS_BUSY;
}

static Route run_in_slots(Transfer *transfer, Share share) {
    transfer->plan.first = share.first;
    transfer->plan.capacity = share.capacity;
    transfer->plan.wraps = units_in(volume_of(transfer->plan.box)) > share.capacity;
    transfer->plan.chunks = chunks_for(&transfer->plan);
    Route route = take_chain(transfer) ? RING_COPIES : set_up_for(transfer);
    if (route != RING_COPIES)
        return route;
    run_first_at_exit(ring_abandon_own_copy);
    route = ring_copy(transfer);
    chain_cache_give(&transfer->pool->chains, transfer->kept);
    return route;
}

/* A copy never waits for slots, since later work could overtake it in the stream meanwhile. A
   pitched copy cannot rotate, because its graph is tied to its slots. */
Route transfer_run(Transfer *transfer) {
    const Plan *plan = &transfer->plan;
    Pool *pool = transfer->pool =
        pool_for(transfer->device, transfer->context, transfer->context_id);
    if (!pool)
        return BYPASS_UNAVAILABLE;
    const Share share = slots_take(&pool->slots, units_in(volume_of(plan->box)),
                                   !plan->upload && is_one_row(plan->box));
    if (!share.slots)
        return BYPASS_BUSY;
    /* Until now, another context could take over a pool that is not pinned. */
    const Route route =
        pool->context_id == transfer->context_id ? run_in_slots(transfer, share) : BYPASS_BUSY;
    slots_give(&pool->slots, share);
    return route;
}
