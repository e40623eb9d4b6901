/* One trial of a link. The owner's memory and the accessing device's begin with different patterns.
   Each operation then moves a quarter from one to the other, and both are checked whole. */
#include "cli/peers/tester/tester.h"

#include <string.h>

enum {
    QUARTER = TRIAL_BYTES / OPERATIONS,
    THREADS_IN_A_BLOCK = 256
};

static Window window;

/* The owner's memory, from prepare_trial until end_trial. */
static struct {
    CUdeviceptr address;
    CUmemoryPool pool;
    bool is_mapped;
} offered;

static CUmemAccessDesc access_for(int device) {
    CUmemAccessDesc grant = {.flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    grant.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    grant.location.id = device;
    return grant;
}

static CUresult allocate_in_a_pool(const Request *request) {
    const CUmemAccessDesc grant = access_for(request->device);
    const CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = access_for(request->owner).location};
    TRY(cu.cuMemPoolCreate(&offered.pool, &properties));
    if (request->with_access)
        TRY(cu.cuMemPoolSetAccess(offered.pool, &grant, 1));
    return cu.cuMemAllocFromPoolAsync(&offered.address, TRIAL_BYTES, offered.pool, NULL);
}

static CUresult map_by_hand(const Request *request) {
    const CUmemAccessDesc grants[] = {access_for(request->owner), access_for(request->device)};
    const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                            .location = grants[0].location};
    CUmemGenericAllocationHandle handle = 0;
    TRY(cu.cuMemAddressReserve(&offered.address, TRIAL_BYTES, 0, 0, 0));
    TRY(cu.cuMemCreate(&handle, TRIAL_BYTES, &properties, 0));
    const CUresult result = cu.cuMemMap(offered.address, TRIAL_BYTES, 0, handle, 0);
    offered.is_mapped = result == CUDA_SUCCESS;
    cu.cuMemRelease(handle);
    TRY(result);
    return cu.cuMemSetAccess(offered.address, TRIAL_BYTES, grants, request->with_access ? 2 : 1);
}

static void give_back(Memory memory) {
    if (memory == POOLED && offered.address)
        cu.cuMemFreeAsync(offered.address, NULL);
    cu.cuCtxSynchronize();
    if (offered.pool)
        cu.cuMemPoolDestroy(offered.pool);
    if (offered.is_mapped)
        cu.cuMemUnmap(offered.address, TRIAL_BYTES);
    if (memory == MAPPED && offered.address)
        cu.cuMemAddressFree(offered.address, TRIAL_BYTES);
    memset(&offered, 0, sizeof offered);
}

static CUresult offer(const Request *request, Reply *reply) {
    if (request->memory == POOLED)
        return allocate_in_a_pool(request);
    if (request->memory == MAPPED)
        return map_by_hand(request);
    offered.address = devices[request->owner].offered;
    return request->memory == SHARED
               ? cu.cuIpcGetMemHandle((CUipcMemHandle *)&reply->handle, offered.address)
               : CUDA_SUCCESS;
}

static CUresult enter(const Device *device) {
    TRY(cu.cuCtxSetCurrent(device->context));
    return window.size ? CUDA_SUCCESS : open_window(&window, TRIAL_BYTES);
}

CUresult prepare_trial(const Request *request, Reply *reply) {
    const Device *owner = &devices[request->owner];
    TRY(enter(owner));
    CUresult result = offer(request, reply);
    if (result == CUDA_SUCCESS)
        result = write_pattern(window, owner, offered.address, request->seed);
    if (result != CUDA_SUCCESS)
        give_back(request->memory);
    return result;
}

/* Both sides end alike: with the owner's pattern in what was read, and the other's in the rest. */
static CUresult check(const Request *request, const Device *device, CUdeviceptr memory,
                      Reply *reply) {
    TRY(read_into(window, device, memory));
    for (Operation operation = 0; operation < OPERATIONS; operation++)
        reply->wrong_bytes[operation] =
            count_wrong_bytes(window, (size_t)operation * QUARTER, QUARTER,
                              request->seed + (operation >= COPY_WRITES));
    return CUDA_SUCCESS;
}

/* Short and long transfers may take different ways. */
static CUresult copy_in_parts(const Request *request, CUdeviceptr to, CUdeviceptr from,
                              bool writes) {
    static const size_t ENDS[] = {4, 1001, 65536, QUARTER};
    CUcontext own = devices[request->device].context;
    CUcontext owners = devices[request->owner].context;
    for (size_t part = 0, at = 0; at < QUARTER; at = ENDS[part++])
        TRY(request->memory == SHARED ? cu.cuMemcpy(to + at, from + at, ENDS[part] - at)
                                      : cu.cuMemcpyPeer(to + at, writes ? owners : own, from + at,
                                                        writes ? own : owners, ENDS[part] - at));
    return CUDA_SUCCESS;
}

/* Without access, copies take the kernel's part too. */
static CUresult operate(const Request *request, CUdeviceptr remote, Reply *reply) {
    const Device *device = &devices[request->device];
    TRY(write_pattern(window, device, device->own, request->seed + 1));
    for (Operation operation = 0; operation < OPERATIONS; operation++) {
        const bool writes = operation >= COPY_WRITES;
        CUdeviceptr to = (writes ? remote : device->own) + (size_t)operation * QUARTER;
        CUdeviceptr from = (writes ? device->own : remote) + (size_t)operation * QUARTER;
        if (request->with_access && (operation == KERNEL_READS || operation == KERNEL_WRITES))
            TRY(cu.cuLaunchKernel(device->kernel, QUARTER / 4 / THREADS_IN_A_BLOCK, 1, 1,
                                  THREADS_IN_A_BLOCK, 1, 1, 0, NULL, (void *[]){&to, &from}, NULL));
        else
            TRY(copy_in_parts(request, to, from, writes));
    }
    TRY(cu.cuCtxSynchronize());
    /* A copy through the host may end on the owner's side. */
    if (request->memory != SHARED) {
        TRY(cu.cuCtxSetCurrent(devices[request->owner].context));
        TRY(cu.cuCtxSynchronize());
    }
    return check(request, device, device->own, reply);
}

/* Access is taken back afterwards, since a device can have only eight peers at a time. */
CUresult run_trial(const Request *request, Reply *reply) {
    const Device *device = &devices[request->device];
    const bool enables = request->with_access && request->memory == PLAIN;
    CUdeviceptr remote = offered.address;
    CUipcMemHandle handle;
    memcpy(&handle, &request->handle, sizeof handle);
    TRY(enter(device));
    if (request->memory == SHARED)
        TRY(cu.cuIpcOpenMemHandle(&remote, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    if (enables)
        TRY(cu.cuCtxEnablePeerAccess(devices[request->owner].context, 0));
    const CUresult result = operate(request, remote, reply);
    cu.cuCtxSetCurrent(device->context);
    if (request->memory == SHARED)
        cu.cuIpcCloseMemHandle(remote);
    if (enables)
        cu.cuCtxDisablePeerAccess(devices[request->owner].context);
    return result;
}

CUresult end_trial(const Request *request, Reply *reply) {
    const CUresult result = check(request, &devices[request->owner], offered.address, reply);
    give_back(request->memory);
    return result;
}
