/* Measures bandwidth and latency, and checks the bytes that it has timed. */
#include "cli/peers/tester/tester.h"
#include "os/clock.h"
#include "os/numa.h"

enum {
    TIMED_BYTES = 64 << 20,
    WORD = 4,
    ROUNDS = 3,
    ROUND_NS = 20000000,
    MOST_COPIES_IN_A_ROUND = 64,
    LATENCY_ROUNDS = 100
};

/* Copies in the stream of `by`. An end without a device is on the host. */
typedef struct {
    const Device *by, *to_device, *from_device;
    CUdeviceptr to, from;
} Flow;

static CUresult queue(const Flow *flow, size_t size) {
    TRY(cu.cuCtxSetCurrent(flow->by->context));
    if (!flow->to_device || !flow->from_device)
        return cu.cuMemcpyAsync(flow->to, flow->from, size, flow->by->stream);
    return cu.cuMemcpyPeerAsync(flow->to, flow->to_device->context, flow->from,
                                flow->from_device->context, size, flow->by->stream);
}

static CUresult time_round(const Flow *flows, int count, size_t size, int64_t copies, int64_t *ns) {
    const int64_t start = now_ns();
    for (int64_t copy = 0; copy < copies * count; copy++)
        TRY(queue(&flows[copy % count], size));
    for (int i = 0; i < count; i++)
        TRY(cu.cuStreamSynchronize(flows[i].by->stream));
    *ns = now_ns() - start + 1;
    return CUDA_SUCCESS;
}

/* Takes the best round. The first copy shows how many fill one, so that a slow link costs little.
 */
static CUresult time_bandwidth(const Flow *flows, int count, double *gigabytes_per_second) {
    int64_t ns = 0;
    TRY(time_round(flows, count, TIMED_BYTES, 1, &ns));
    const int64_t fitting = ROUND_NS / ns + 1;
    const int64_t copies = fitting < MOST_COPIES_IN_A_ROUND ? fitting : MOST_COPIES_IN_A_ROUND;
    for (int64_t round = 0, spent = 0; round < ROUNDS && spent < 10LL * ROUND_NS;
         round++, spent += ns) {
        TRY(time_round(flows, count, TIMED_BYTES, copies, &ns));
        const double rate = (double)(copies * count) * TIMED_BYTES / (double)ns;
        *gigabytes_per_second = rate > *gigabytes_per_second ? rate : *gigabytes_per_second;
    }
    return CUDA_SUCCESS;
}

static CUresult time_latency(const Flow *flow, double *microseconds) {
    int64_t best = INT64_MAX;
    for (int64_t round = 0, ns = 0; round < LATENCY_ROUNDS; round++) {
        TRY(time_round(flow, 1, WORD, 1, &ns));
        best = ns < best ? ns : best;
    }
    *microseconds = (double)best / 1000;
    return CUDA_SUCCESS;
}

static CUresult allocate_on(const Device *device, CUdeviceptr *memory) {
    TRY(cu.cuCtxSetCurrent(device->context));
    return cu.cuMemAlloc(memory, TIMED_BYTES);
}

static CUresult time_host_flows(const Device *device, CUdeviceptr memory, Window window,
                                unsigned seed, Reply *reply) {
    const CUdeviceptr host = (CUdeviceptr)window.words;
    TRY(write_pattern(window, device, memory, seed));
    TRY(time_bandwidth(&(Flow){device, device, NULL, memory, host}, 1, &reply->up));
    TRY(read_into(window, device, memory));
    TRY(time_bandwidth(&(Flow){device, NULL, device, host, memory}, 1, &reply->down));
    reply->wrong_bytes[COPY_READS] = count_wrong_bytes(window, 0, TIMED_BYTES, seed);
    return CUDA_SUCCESS;
}

/* From a CPU of the device's NUMA node, where the pinned memory then lies too. */
CUresult time_host_link(const Request *request, Reply *reply) {
    const Device *device = &devices[request->device];
    CpuMask near;
    CpuMask allowed;
    Window window = {0};
    CUdeviceptr memory = 0;
    TRY(cu.cuDeviceGetPCIBusId(reply->names.bus_id, sizeof reply->names.bus_id, request->device));
    TRY(allocate_on(device, &memory));
    cpus_of_numa_node(numa_node_of_pci_device(reply->names.bus_id), &near);
    sched_getaffinity(0, sizeof allowed, allowed.sets);
    CPU_AND_S(sizeof near, near.sets, near.sets, allowed.sets);
    sched_setaffinity(0, sizeof near, near.sets);
    CUresult result = open_window(&window, TIMED_BYTES);
    if (result == CUDA_SUCCESS)
        result = time_host_flows(device, memory, window, request->seed, reply);
    sched_setaffinity(0, sizeof allowed, allowed.sets);
    cu.cuMemFreeHost(window.words);
    cu.cuMemFree(memory);
    return result;
}

static CUresult time_and_check(const Flow *flows, int count, unsigned seed, double *speed,
                               Reply *reply) {
    static Window window;
    if (!window.size)
        TRY(open_window(&window, TIMED_BYTES));
    for (int i = 0; i < count; i++) {
        TRY(write_pattern(window, flows[i].from_device, flows[i].from, seed + 2 * i));
        TRY(write_pattern(window, flows[i].to_device, flows[i].to, seed + 2 * i + 1));
    }
    TRY(time_bandwidth(flows, count, speed));
    for (int i = 0; i < count; i++) {
        TRY(read_into(window, flows[i].to_device, flows[i].to));
        reply->wrong_bytes[i ? COPY_READS : COPY_WRITES] +=
            count_wrong_bytes(window, 0, TIMED_BYTES, seed + 2 * i);
    }
    return CUDA_SUCCESS;
}

static CUresult set_access(const Flow *flow, bool enabled) {
    TRY(cu.cuCtxSetCurrent(flow->by->context));
    return enabled ? cu.cuCtxEnablePeerAccess(flow->to_device->context, 0)
                   : cu.cuCtxDisablePeerAccess(flow->to_device->context);
}

/* Both ways is the same for the two directions of a pair, so only the first measures it. */
static CUresult time_peer_flows(const Request *request, Flow flows[2], Reply *reply) {
    const int count = request->device < request->owner ? 2 : 1;
    for (int i = 0; i < count; i++) {
        TRY(allocate_on(flows[i].from_device, &flows[i].from));
        TRY(allocate_on(flows[i].to_device, &flows[i].to));
    }
    if (request->with_access)
        TRY(set_access(&flows[0], true));
    TRY(time_and_check(flows, 1, request->seed, &reply->speed.one_way, reply));
    TRY(time_latency(flows, &reply->speed.latency));
    if (count == 1 || (request->with_access && !request->both_may_access))
        return CUDA_SUCCESS;
    if (request->with_access)
        TRY(set_access(&flows[1], true));
    return time_and_check(flows, 2, request->seed + 2, &reply->speed.both_ways, reply);
}

CUresult time_peer_link(const Request *request, Reply *reply) {
    const Device *device = &devices[request->device];
    const Device *owner = &devices[request->owner];
    Flow flows[] = {{device, owner, device, 0, 0}, {owner, device, owner, 0, 0}};
    const CUresult result = time_peer_flows(request, flows, reply);
    for (int i = 0; i < 2; i++) {
        set_access(&flows[i], false);
        cu.cuMemFree(flows[i].to);
        cu.cuMemFree(flows[i].from);
    }
    return result;
}
