/* What a pool's helper thread does for a copy that found no graph: it pins the pool, starts the
   workers, runs the self-test and builds graphs. */
#include "driver/ranges.h"
#include "os/clock.h"
#include "os/exit_hook.h"
#include "os/headroom.h"
#include "os/numa.h"
#include "staging/engine.h"

enum {
    LEAST_FREE_MEMORY = 64 << 20, /* We take up to two pages, and headroom.h allows a sixteenth. */
    MOST_LOST_NODES = 4096,       /* about 20 MB of the driver's heap */
    LONGEST_WAIT_AT_EXIT_NS = 250000000
};

static int numa_node_of(int ordinal) {
    char bus_id[32];
    return bare.cuDeviceGetPCIBusId(bus_id, sizeof bus_id, ordinal) == CUDA_SUCCESS
               ? numa_node_of_pci_device(bus_id)
               : NO_NUMA_NODE;
}

static void choose_workers(Staging *staging, StagingDevice *device, int numa_node) {
    pthread_mutex_lock(&staging->lock);
    for (int other = 0; other < staging->device_count && !device->workers; other++) {
        Workers *theirs = staging->devices[other].workers;
        if (theirs && theirs->numa_node == numa_node)
            device->workers = theirs;
    }
    if (!device->workers) {
        workers_init(&device->own_workers, numa_node);
        device->workers = &device->own_workers;
    }
    pthread_mutex_unlock(&staging->lock);
}

/* Fewer than were wanted will do, and asking again would slow every copy. */
static bool start_workers(StagingDevice *device) {
    Workers *workers = device->workers;
    const int wanted = device->workers_wanted;
    if (workers->started < wanted && has_headroom("", 0, wanted - workers->started))
        workers_start(workers, &device->staging->threads, wanted);
    if (workers->started > 0)
        device->workers_tried = wanted;
    return workers->started > 0;
}

static bool has_room_on_device(void) {
    size_t available = 0;
    size_t total = 0;
    return bare.cuMemGetInfo(&available, &total) == 0 && available >= LEAST_FREE_MEMORY;
}

/* The copy may be over, and its memory freed. So a graph that can be pointed elsewhere later is
   built on our own. For any other that is harmless unless the address now belongs to another
   context: the driver crashes if a graph outlives the context of its memory. */
static bool build(Pool *pool, Plan plan) {
    if (is_one_row(plan.box) && plan.memory == OWN_MEMORY)
        plan.device.start = pool->scratch;
    else if (kind_of_range(plan.device.start, span_of(plan.device, plan.box), pool->context,
                           pool->device->ordinal) != plan.memory)
        return true;
    KeptChain *kept = pool_build_chain(pool, &plan);
    if (kept)
        chain_cache_give(&pool->chains, kept);
    return kept != NULL;
}

/* With these, a lone copy of 4 to 128 MiB never needs the helper again, nor do three shorter ones
   at a time. A process that has lost graphs with a context gets only those that it uses. */
static void build_ladder(Pool *pool, Plan plan) {
    static const unsigned char LADDER[] = {32, 16, 8, 32, 32, 24, 20, 12, 6, 4, 3};
    enum {
        FOR_MEDIUM_DOWNLOADS = 2 /* The self-test leaves a third, of two chunks. */
    };
    plan.box = (Box){UNIT, 1, 1};
    for (size_t rung = 0; rung < sizeof LADDER - (plan.upload ? FOR_MEDIUM_DOWNLOADS : 0); rung++) {
        plan.chunks = LADDER[rung];
        plan.wraps = plan.chunks > 8;
        build(pool, plan);
    }
}

static Route prepare(Pool *pool, const Plan *plan) {
    StagingDevice *device = pool->device;
    if (!device->workers)
        choose_workers(device->staging, device, numa_node_of(device->ordinal));
    const Status pinned = has_room_on_device() ? pool_pin(pool) : CUDA_ERROR_OUT_OF_MEMORY;
    if (pinned == CUDA_ERROR_NOT_SUPPORTED)
        return device->fitness = BYPASS_CONFIDENTIAL;
    if (pinned != 0 || !start_workers(device))
        return BYPASS_UNAVAILABLE;
    const bool is_first = !pool->tested[plan->upload];
    const Route route = is_first ? self_test(pool, plan->upload) : RING_COPIES;
    if (route != RING_COPIES)
        return route;
    pool->tested[plan->upload] = true;
    if (!build(pool, *plan))
        return BYPASS_UNAVAILABLE;
    if (is_first && device->staging->lost_nodes == 0)
        build_ladder(pool, *plan);
    return RING_COPIES;
}

/* A plan with no chunks asks for the graphs to be destroyed. The relaxed mode keeps these calls
   from invalidating another thread's capture. */
static void grant(void *data, const Plan *plan) {
    Pool *pool = data;
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    const bool entered = pool_enter(pool) && bare.cuThreadExchangeStreamCaptureMode(&mode) == 0;
    if (entered && plan->chunks == 0)
        chain_cache_clear(&pool->chains);
    if (plan->chunks > 0 && pool->device->fitness == RING_COPIES) {
        pool->failed = !entered || prepare(pool, plan) == BYPASS_UNAVAILABLE;
        if (pool->failed)
            model_note_failed_set_up(&pool->device->model, now_ns());
    }
    bare.cuCtxSetCurrent(NULL);
}

/* Runs before the driver's own exit handler, which must not meet a set-up. */
static void wind_down(void *staging) {
    ring_abandon_own_copy(NULL);
    for (int i = 0; i < ((Staging *)staging)->device_count * CONTEXTS_PER_DEVICE; i++) {
        pool_at(staging, i)->helper.closed = true;
        helper_await(&pool_at(staging, i)->helper, LONGEST_WAIT_AT_EXIT_NS);
    }
}

static bool start_helper(const Transfer *transfer) {
    Staging *staging = transfer->device->staging;
    Pool *pool = transfer->pool;
    const int threads = 1 + (transfer->device->workers_tried ? 0 : transfer->workers);
    return !is_cpu_time_limited() && has_headroom("", pool->slots.shape.size, threads) &&
           run_at_exit(wind_down, staging) &&
           helper_start(&pool->helper, &staging->threads, grant, pool);
}

bool set_up_begin(const Transfer *transfer) {
    StagingDevice *device = transfer->device;
    Pool *pool = transfer->pool;
    if (device->workers_wanted < transfer->workers)
        device->workers_wanted = transfer->workers;
    const bool begun = (pool_is_in_use(pool) || device->staging->lost_nodes < MOST_LOST_NODES) &&
                       (pool->helper.started || start_helper(transfer)) &&
                       helper_post(&pool->helper, &transfer->plan, pool->slots.users);
    if (!begun)
        model_note_failed_set_up(&device->model, now_ns());
    return begun;
}
