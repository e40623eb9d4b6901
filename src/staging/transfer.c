#include "staging/transfer.h"

#include "driver/streams.h"
#include "os/headroom.h"
#include "os/numa.h"
#include "staging/graph_memory.h"
#include "staging/ranges.h"
#include "staging/slots.h"

enum {
    /* The helper thread waits for other threads' pageable copies, which may be waiting for us. */
    PATIENCE_NS = 250000000,
    PATIENCE_WITH_A_SETTING_NS = 2000000000, /* A busy driver alone must not stop staging then. */
    BYTES_PER_NS_OF_PATIENCE = 16
};

static const PoolShape RING = {.size = 30 << 20, .slot_count = MOST_SLOTS, .slot_units = 60};
static const PoolShape LEAN_RING = {.size = 6 << 20, .slot_count = 8, .slot_units = 24};

static bool reads_host_memory_itself(StagingDevice *device) {
    int coherent = 0;
    if (device->coherent == 0 &&
        driver.cuDeviceGetAttribute(
            &coherent, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES,
            device->ordinal) == 0)
        device->coherent = coherent ? 1 : -1;
    return device->coherent > 0;
}

static Route locate_in_current_context(Transfer *transfer) {
    int ordinal = 0;
    if (driver.cuCtxGetId(NULL, &transfer->context_id) != 0 || driver.cuCtxGetDevice(&ordinal) != 0)
        return ROUTE_UNAVAILABLE;
    StagingDevice *device = transfer->device = &transfer->staging->devices[ordinal];
    transfer->pace = pace_of_context();
    if (!is_plain_device_range(transfer->device_region.start,
                               span_of(transfer->device_region, transfer->box), ordinal,
                               &transfer->owner))
        return ROUTE_DEVICE_RANGE;
    /* The driver's copy may wait for the owner's legacy stream, which a graph does not. */
    if (transfer->owner != 0 && transfer->owner != transfer->context_id)
        return ROUTE_DEVICE_RANGE;
    return reads_host_memory_itself(device) ? ROUTE_COHERENT
           : device->returns_early          ? ROUTE_UNAVAILABLE
                                            : ROUTE_UNCOUNTED;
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

static bool await_helper(const Transfer *transfer, const Errand *errand) {
    const int64_t for_size = (int64_t)(volume_of(transfer->box) / BYTES_PER_NS_OF_PATIENCE);
    const bool automatic = transfer->staging->settings.for_large_copies() == AUTOMATIC_WORKERS;
    return helper_await(&transfer->device->helper, errand,
                        (automatic ? PATIENCE_NS : PATIENCE_WITH_A_SETTING_NS) + for_size);
}

/* Returns false if it gave up waiting. The errand may then still be running. */
static bool ask_helper(Transfer *transfer, Errand *errand, void (*run)(void *), void *data) {
    Helper *helper = &transfer->device->helper;
    if (helper->overdue)
        return false;
    transfer->was_set_up = true;
    launch_gate_hold(&transfer->staging->gate, &transfer->holds_others);
    while (!helper_post(helper, errand, run, data, transfer->context))
        if (!await_helper(transfer, errand))
            return false;
    if (await_helper(transfer, errand))
        return true;
    helper_withdraw(helper, errand);
    return false;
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

static PoolShape shape_of_pools(const Staging *staging) {
    return staging->settings.lean ? LEAN_RING : RING;
}

static void set_up(void *data) {
    StagingDevice *device = data;
    Staging *staging = device->staging;
    if (!device->workers)
        choose_workers(staging, device, numa_node_of(device->ordinal));
    Workers *workers = device->workers;
    if (pool_pin(device->pools, CONTEXTS_PER_DEVICE, shape_of_pools(staging), workers->numa_node))
        workers_start(workers, &staging->threads, device->workers_to_start);
}

static Pool *find_pool(const Transfer *transfer) {
    return pool_find(transfer->device->pools, CONTEXTS_PER_DEVICE, transfer->context_id);
}

Route transfer_set_up(Transfer *transfer, int workers) {
    Staging *staging = transfer->staging;
    StagingDevice *device = transfer->device;
    const Pool *pool = transfer->pool = find_pool(transfer);
    const Workers *present = device->workers;
    if (pool && present && present->most_wanted >= workers)
        return ROUTE_RING;
    const int started = present ? present->started : 0;
    const int threads = !device->helper.started + (started < workers ? workers - started : 0);
    launch_gate_hold(&staging->gate, &transfer->holds_others);
    if (device->workers_to_start < workers)
        device->workers_to_start = workers;
    if (has_headroom("", pool ? 0 : shape_of_pools(staging).size, threads) &&
        threads_serve_caller(&staging->threads) &&
        helper_start(&device->helper, &staging->threads) &&
        !ask_helper(transfer, &device->set_up, set_up, device))
        return ROUTE_BUSY;
    /* Fewer will do, and asking again would slow every copy. */
    Workers *now = device->workers;
    if (now && now->started > 0 && now->most_wanted < workers)
        now->most_wanted = workers;
    transfer->pool = find_pool(transfer);
    return transfer->pool && now && now->started > 0 ? ROUTE_RING : ROUTE_UNAVAILABLE;
}

static void build(void *data) {
    Lane *lane = data;
    lane->built = graph_memory_build(lane);
}

Route transfer_prepare(Transfer *transfer) {
    Lane *lane = transfer->lane;
    if (lane->build.pending || !graph_memory_has_room(lane))
        return ROUTE_BUSY;
    lane->plan = (Plan){.context = transfer->context,
                        .device = transfer->device_region,
                        .box = transfer->device_box,
                        .upload = transfer->upload,
                        .owner = transfer->owner,
                        .buffer = lane->buffer,
                        .capacity = lane->capacity,
                        .progress = lane->progress_on_device,
                        .last_byte = &lane->last_byte};
    lane->built = chain_cache_reuse(&lane->chains, &lane->plan);
    if (!lane->built && !ask_helper(transfer, &lane->build, build, lane))
        return ROUTE_BUSY;
    if (!lane->built)
        payback_restart(&transfer->device->traffic);
    return lane->built ? ROUTE_RING : ROUTE_UNAVAILABLE;
}

void transfer_end(Transfer *transfer) {
    Lane *lane = transfer->lane;
    launch_gate_release(&transfer->staging->gate, &transfer->holds_others);
    if (lane)
        slots_give(lane);
}
