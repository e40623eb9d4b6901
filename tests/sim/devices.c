/* Facts about devices, and which of them reach each other. */
#include "model.h"

#include <stdio.h>

static int card_of(CUdevice device) {
    const char *cards = getenv("SIM_CARDS");
    return cards ? cards[device] - '0' : device;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    ENTER();
    CHECK_DEVICE(ordinal);
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    ENTER();
    *count = device_count;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
    ENTER();
    snprintf(name, (size_t)length, "Simulated GPU %d", device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
    ENTER();
    CHECK_DEVICE(device);
    memset(uuid, card_of(device) + 1, sizeof *uuid);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *total, CUdevice device) {
    ENTER();
    CHECK_DEVICE(device);
    *total = DEVICE_MEMORY;
    return CUDA_SUCCESS;
}

/* Threads in a block; its width, height and depth; those of a grid. */
static const int SHAPE_LIMITS[] = {1024, 1024, 1024, 64, INT32_MAX, 65535, 65535};

/* An attribute that nothing depends on has its own number as its value. */
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    ENTER();
    VALID(value);
    CHECK_DEVICE(device);
    VALID(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
    /* The last that the header of 12.0 has. */
    VALID(driver_version() > 12000 || attribute <= CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS);
    *value = (int)attribute;
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        *value = setting("SIM_CAPABILITY", 90) / 10;
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
        *value = setting("SIM_CAPABILITY", 90) % 10;
    if (attribute == CU_DEVICE_ATTRIBUTE_INTEGRATED)
        *value = 0;
    if (attribute == CU_DEVICE_ATTRIBUTE_WARP_SIZE)
        *value = 32;
    if (attribute >= CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK &&
        attribute <= CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)
        *value = SHAPE_LIMITS[attribute - CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK];
    if (attribute == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES)
        *value = setting("SIM_COHERENT", 0) >> device & 1;
    if (attribute == CU_DEVICE_ATTRIBUTE_MPS_ENABLED)
        *value = setting("SIM_MPS", 0);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char *bus_id, int length, CUdevice device) {
    ENTER();
    VALID(bus_id && length > 0);
    CHECK_DEVICE(device);
    snprintf(bus_id, (size_t)length, "0000:%02x:00.0", card_of(device));
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *bus_id) {
    ENTER();
    VALID(device && bus_id && strchr(bus_id, ':'));
    const int bus = (int)strtol(strchr(bus_id, ':') + 1, NULL, 16);
    CHECK_DEVICE(bus);
    *device = bus;
    return CUDA_SUCCESS;
}

CUresult cuDeviceCanAccessPeer(int *answer, CUdevice device, CUdevice peer) {
    ENTER();
    VALID(answer);
    *answer = reaches(device, peer);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice source,
                                 CUdevice destination) {
    ENTER();
    VALID(value);
    CHECK_DEVICE(source);
    CHECK_DEVICE(destination);
    NEED(source != destination, INVALID_DEVICE);
    /* The rank tells a test which way round the devices arrived. */
    const bool rank = attribute == CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK;
    *value = rank ? source * MAX_DEVICES + destination : reaches(source, destination);
    if (attribute == CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED)
        *value &= setting("SIM_NVLINK", 0);
    return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    ENTER_CONTEXT();
    CUcontext context = current_context();
    TRY(check_context(peer));
    VALID(flags == 0);
    NEED(reaches(context->device, peer->device), PEER_ACCESS_UNSUPPORTED);
    NEED(context->peer_ids[peer->device] != peer->id, PEER_ACCESS_ALREADY_ENABLED);
    int peers = 0;
    for (int device = 0; device < device_count; device++)
        peers += context->peer_ids[device] != 0;
    NEED(peers < setting("SIM_MOST_PEERS", 8), TOO_MANY_PEERS);
    context->peer_ids[peer->device] = peer->id;
    return CUDA_SUCCESS;
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
    ENTER_CONTEXT();
    TRY(check_context(peer));
    NEED(current_context()->peer_ids[peer->device] == peer->id, PEER_ACCESS_NOT_ENABLED);
    current_context()->peer_ids[peer->device] = 0;
    return CUDA_SUCCESS;
}
