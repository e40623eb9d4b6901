/* Which devices reach which memory, and what a faulty link does to the bytes that cross it. */
#include "model.h"

bool reaches(CUdevice device, CUdevice peer) {
    const int island = setting("SIM_ISLAND", MAX_DEVICES);
    return device != peer && device / island == peer / island;
}

int device_of(CUdeviceptr address) {
    Allocation *memory = find_allocation(address);
    const Mapping *mapping = memory ? find_mapping(memory, address) : NULL;
    return !mapping || memory->kind < DEVICE || memory->kind == MANAGED ? CU_DEVICE_INVALID
           : memory->kind == RESERVED                                   ? mapping->device
                                                                        : memory->device;
}

bool may_reach(int device, CUdeviceptr address) {
    Allocation *memory = find_allocation(address);
    const int owner = device_of(address);
    if (owner < 0 || (owner == device && memory->kind != RESERVED))
        return true;
    if (memory->kind == DEVICE)
        return memory->is_imported ? memory->context->device == device
                                   : is_enabled_between(device, owner);
    return (memory->pool ? memory->pool->reachers : find_mapping(memory, address)->reachers) >>
               device &
           1;
}

static const char *kind_of_memory(CUdeviceptr address) {
    const Allocation *memory = find_allocation(address);
    return memory->is_imported        ? "ipc"
           : memory->kind == POOLED   ? "pooled"
           : memory->kind == RESERVED ? "mapped"
                                      : "plain";
}

static bool is_affected(CUdeviceptr to, CUdeviceptr from, bool is_direct, bool by_kernel) {
    const char *only = getenv("SIM_FAULTS_ONLY");
    if (!is_direct)
        return only && strcmp(only, "host") == 0;
    return !only || strcmp(only, by_kernel ? "kernels" : "copies") == 0 ||
           strcmp(only, kind_of_memory(to)) == 0 || strcmp(only, kind_of_memory(from)) == 0;
}

static bool names_link(const char *variable, int from, int to) {
    const char *links = getenv(variable);
    return links && (strcmp(links, "all") == 0 ||
                     strstr(links, (char[]){(char)('0' + from), (char)('0' + to), 0}));
}

void cross_link(Work *work, CUdeviceptr to, CUdeviceptr from) {
    static unsigned crossings[MAX_DEVICES][MAX_DEVICES];
    const int source = device_of(from);
    const int target = device_of(to);
    if (source < 0 || target < 0 || source == target)
        return;
    const bool is_direct = may_reach(target, from) || may_reach(source, to);
    if (!is_affected(to, from, is_direct, work->kernel != NULL))
        return;
    if (names_link("SIM_CORRUPT", source, target))
        work->rows.width--;
    if (names_link("SIM_DROP", source, target) && crossings[source][target]++ % 2)
        work->rows.width = 0;
    work->faults |= names_link("SIM_BREAK", source, target);
    work->delay_ns = names_link("SIM_HANG", source, target)   ? INT64_MAX
                     : names_link("SIM_SLOW", source, target) ? (int64_t)work->rows.width * 4
                                                              : 0;
}
