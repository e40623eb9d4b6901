#include "staging/transfer.h"

#include "driver/streams.h"
#include "os/clock.h"
#include "os/headroom.h"
#include "os/numa.h"
#include "staging/blocking.h"
#include "staging/graph_memory.h"
#include "staging/ranges.h"
#include "staging/slots.h"

enum {
    CHECK_INTERVAL_NS = 10000000
};

static bool reads_host_memory_itself(StagingDevice *device, int ordinal) {
    int coherent = 0;
    if (device->coherent == 0 &&
        driver.cuDeviceGetAttribute(
            &coherent, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES, ordinal) ==
            0)
        device->coherent = coherent ? 1 : -1;
    return device->coherent > 0;
}

Route transfer_use_current_context(Transfer *transfer) {
    if (driver.cuCtxGetCurrent(&transfer->context) != 0 ||
        driver.cuCtxGetId(NULL, &transfer->context_id) != 0 ||
        driver.cuCtxGetDevice(&transfer->ordinal) != 0)
        return ROUTE_UNAVAILABLE;
    transfer->device = &transfer->staging->devices[transfer->ordinal];
    return reads_host_memory_itself(transfer->device, transfer->ordinal) ? ROUTE_COHERENT
                                                                         : ROUTE_UNCOUNTED;
}

static Route locate_in_current_context(Transfer *transfer) {
    const Route route = transfer_use_current_context(transfer);
    if (route == ROUTE_UNAVAILABLE)
        return route;
    transfer->pace = pace_of_context();
    if (!is_plain_device_range(transfer->device_region.start,
                               span_of(transfer->device_region, transfer->box), transfer->ordinal,
                               &transfer->owner))
        return ROUTE_DEVICE_RANGE;
    const bool pays = !has_foreign_memory(transfer) || volume_of(transfer->box) >= PAYS_FOR_A_GRAPH;
    return pays ? route : ROUTE_DEVICE_RANGE;
}

Route transfer_locate(Transfer *transfer) {
    CUcontext current = NULL;
    if (may_be_capturing(transfer->ordering.stream))
        return ROUTE_CAPTURING;
    if (driver.cuStreamGetCtx(transfer->ordering.stream, &transfer->context) != 0 ||
        driver.cuCtxGetCurrent(&current) != 0)
        return ROUTE_UNAVAILABLE;
    if (current == transfer->context)
        return locate_in_current_context(transfer);
    if (driver.cuCtxPushCurrent(transfer->context) != 0)
        return ROUTE_UNAVAILABLE;
    const Route route = locate_in_current_context(transfer);
    pop_context();
    return route;
}

static void ask_helper(Transfer *transfer, void (*run)(void *), void *data) {
    transfer->was_set_up = true;
    launch_gate_hold(&transfer->staging->gate, &transfer->holds_others);
    helper_run(&transfer->device->helper,
               &(Errand){.run = run, .data = data, .context = transfer->context});
}

static int numa_node_of(int ordinal) {
    char bus_id[32];
    return driver.cuDeviceGetPCIBusId(bus_id, sizeof bus_id, ordinal) == CUDA_SUCCESS
               ? numa_node_of_pci_device(bus_id)
               : NO_NUMA_NODE;
}

static void choose_workers(Staging *staging, StagingDevice *device, int numa_node) {
    pthread_mutex_lock(&staging->workers_lock);
    for (int other = 0; other < staging->device_count && !device->workers; other++) {
        Workers *theirs = staging->devices[other].workers;
        if (theirs && theirs->numa_node == numa_node)
            device->workers = theirs;
    }
    if (!device->workers) {
        workers_init(&device->own_workers, numa_node);
        device->workers = &device->own_workers;
    }
    pthread_mutex_unlock(&staging->workers_lock);
}

typedef struct {
    const Transfer *transfer;
    Path *path;
    PoolShape shape;
    int workers;
} SetUp;

static void set_up(void *data) {
    const SetUp *wanted = data;
    Staging *staging = wanted->transfer->staging;
    StagingDevice *device = wanted->transfer->device;
    if (!device->workers)
        choose_workers(staging, device, numa_node_of(wanted->transfer->ordinal));
    Workers *workers = device->workers;
    if (!pool_pin(wanted->path->pools, CONTEXTS_PER_DEVICE, wanted->shape, workers->numa_node))
        return;
    workers_start(workers, &staging->threads, wanted->workers);
}

static Pool *find_pool(const Transfer *transfer, Path *path) {
    return pool_find(path->pools, CONTEXTS_PER_DEVICE, transfer->context_id);
}

bool transfer_set_up(Transfer *transfer, Path *path, PoolShape shape, int workers) {
    Staging *staging = transfer->staging;
    Helper *helper = &transfer->device->helper;
    Pool *pool = find_pool(transfer, path);
    const Workers *present = transfer->device->workers;
    if (!pool || !present || present->most_wanted < workers) {
        const int started = present ? present->started : 0;
        const int threads = !helper->started + (started < workers ? workers - started : 0);
        launch_gate_hold(&transfer->staging->gate, &transfer->holds_others);
        if (has_headroom("", pool ? 0 : shape.size, threads) &&
            threads_serve_caller(&staging->threads) && helper_start(helper, &staging->threads))
            ask_helper(transfer, set_up, &(SetUp){transfer, path, shape, workers});
        pool = find_pool(transfer, path);
        /* Fewer will do, and asking again would slow every copy. */
        Workers *now = transfer->device->workers;
        if (now && now->started > 0 && now->most_wanted < workers)
            now->most_wanted = workers;
    }
    transfer->pool = pool;
    return pool && pool->fault == CUDA_SUCCESS;
}

/* A GPU fault aborts the graph without updating its progress word, so poll for one. Faults are
   sticky: an error that does not repeat is not a fault, and the graph is still running. */
static void check_for_fault(void *data) {
    Pool *pool = data;
    if (driver.cuEventQuery(pool->probe) != CUDA_SUCCESS)
        pool->fault = driver.cuEventQuery(pool->probe);
}

typedef struct {
    const Plan *plan;
    Lane *lane;
    bool kept;
    Chain *built;
} Build;

/* The driver crashes if a graph outlives the context of memory that it copies. */
static void discard_spent_chain(void *data) {
    Lane *lane = data;
    chain_destroy(lane->spent);
    lane->spent = NULL;
}

static void build(void *data) {
    Build *wanted = data;
    Lane *lane = wanted->lane;
    Pool *pool = lane->pool;
    CUcontext context = wanted->plan->context;
    if (wanted->plan->ending && !lane->ending &&
        driver.cuEventCreate(&lane->ending, CU_EVENT_DISABLE_TIMING) != 0)
        return;
    wanted->built = graph_memory_build(lane, wanted->plan, wanted->kept);
    /* Safe to write here: this is the helper thread, and any errand that was queued has run. */
    lane->check = (Errand){.run = check_for_fault, .data = pool, .context = context};
    lane->discard = (Errand){.run = discard_spent_chain, .data = lane, .context = context};
    prepare_blocking_errands(lane, context);
}

bool transfer_prepare(Transfer *transfer, bool fed) {
    Lane *lane = transfer->lane;
    const Plan plan = {.context = transfer->context,
                       .device = transfer->device_region,
                       .box = transfer->device_box,
                       .upload = transfer->upload,
                       .owner = transfer->owner,
                       .fed = fed,
                       .buffer = lane->buffer,
                       .capacity = lane->capacity,
                       .progress = lane->progress_on_device,
                       .ending = is_blocking_download(transfer) ? &lane->ending : NULL};
    const bool kept = !has_foreign_memory(transfer);
    Build wanted = {&plan, lane, kept, kept ? chain_cache_reuse(&lane->chains, &plan) : NULL};
    if (!wanted.built)
        ask_helper(transfer, build, &wanted);
    transfer->chain = wanted.built;
    return transfer->chain != NULL;
}

Status transfer_launch(Transfer *transfer) {
    LaunchGate *gate = &transfer->staging->gate;
    launch_gate_shorten_hold(gate, transfer->holds_others);
    Status status = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    if (launch_gate_enter(gate, transfer->ordering.stream)) {
        status = chain_launch(transfer->chain, transfer->ordering.stream);
        launch_gate_leave(gate);
    }
    launch_gate_release(gate, &transfer->holds_others);
    transfer->check_ns = CHECK_INTERVAL_NS;
    return status;
}

Status transfer_check(Transfer *transfer, int64_t stalled_ns) {
    if (stalled_ns < CHECK_INTERVAL_NS) {
        transfer->check_ns = CHECK_INTERVAL_NS;
    } else if (stalled_ns >= transfer->check_ns) {
        transfer->check_ns = stalled_ns + CHECK_INTERVAL_NS;
        transfer->checked = true;
        helper_post(&transfer->device->helper, &transfer->lane->check);
    }
    return transfer->lane->pool->fault;
}

/* Cancels any pending errand, since the program may destroy the context once the copy returns. */
void transfer_end(Transfer *transfer) {
    launch_gate_release(&transfer->staging->gate, &transfer->holds_others);
    if (transfer->checked)
        helper_cancel(&transfer->device->helper, &transfer->lane->check);
    if (transfer->chain && has_foreign_memory(transfer)) {
        helper_post(&transfer->device->helper, &transfer->lane->discard);
        helper_await(&transfer->device->helper, &transfer->lane->discard);
    }
    if (transfer->left)
        slots_leave(transfer->lane);
    else if (transfer->lane)
        slots_give(transfer->lane);
}
