/* Makes a denied pair of devices look like one without peer access. The driver then sends their
   copies through the host. A call that the driver would refuse anyway gets the driver's error. */
#include "hooks/peers.h"

#include "driver/streams.h"
#include "hooks/hook.h"
#include "hooks/made_pools.h"
#include "os/peer_list.h"

#include <string.h>

enum {
    SMALLEST_MAPPING = 2 << 20
};

static const CardNames *names_of(int device, CardNames *names) {
    return device >= 0 && bare.cuDeviceGetUuid((CUuuid *)names->uuid, device) == 0 &&
                   bare.cuDeviceGetPCIBusId(names->bus_id, sizeof names->bus_id, device) == 0
               ? names
               : NULL;
}

bool is_denied_pair(int device, int peer) {
    CardNames own;
    CardNames other;
    return settings.denied_peers && device != peer && peer != ON_THE_HOST &&
           names_of(device, &own) &&
           peer_list_denies(settings.denied_peers, &own, names_of(peer, &other));
}

HOOK(cuDeviceCanAccessPeer, int *can, CUdevice device, CUdevice peer) {
    const CUresult result = NEXT(cuDeviceCanAccessPeer)(can, device, peer);
    if (result == CUDA_SUCCESS && is_denied_pair(device, peer))
        *can = 0;
    return result;
}

HOOK(cuDeviceGetP2PAttribute, int *value, CUdevice_P2PAttribute attribute, CUdevice device,
     CUdevice peer) {
    const CUresult result = NEXT(cuDeviceGetP2PAttribute)(value, attribute, device, peer);
    if (result == CUDA_SUCCESS && is_denied_pair(device, peer))
        *value = 0;
    return result;
}

HOOK(cuDeviceGetP2PAtomicCapabilities, unsigned *capabilities, const CUatomicOperation *operations,
     unsigned count, CUdevice device, CUdevice peer) {
    const CUresult result =
        NEXT(cuDeviceGetP2PAtomicCapabilities)(capabilities, operations, count, device, peer);
    if (result == CUDA_SUCCESS && is_denied_pair(device, peer))
        memset(capabilities, 0, count * sizeof *capabilities);
    return result;
}

HOOK(cuCtxEnablePeerAccess, CUcontext context, unsigned flags) {
    int device = 0;
    if (flags == 0 && context && bare.cuCtxGetDevice(&device) == 0 &&
        bare.cuCtxPushCurrent(context) == 0) {
        int peer = device;
        bare.cuCtxGetDevice(&peer);
        pop_context();
        if (is_denied_pair(device, peer))
            return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
    }
    return NEXT(cuCtxEnablePeerAccess)(context, flags);
}

/* A handle is opaque, so its device shows only once it is open. Opening may have enabled access,
   which other copies would then use. */
HOOK(cuIpcOpenMemHandle_v2, CUdeviceptr *memory, CUipcMemHandle handle, unsigned flags) {
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
    int device = 0;
    int owner = UNSEEN_DEVICE;
    const CUresult result = NEXT(cuIpcOpenMemHandle_v2)(memory, handle, flags);
    if (result != CUDA_SUCCESS || bare.cuCtxGetDevice(&device) != 0)
        return result;
    bare.cuPointerGetAttributes(1, &attribute, &(void *){&owner}, *memory);
    if (!is_denied_pair(device, owner < 0 ? UNSEEN_DEVICE : owner))
        return result;
    bare.cuIpcCloseMemHandle(*memory);
    *memory = 0;
    CUcontext owners = owner < 0 ? NULL : active_primary_context(owner);
    if (owners)
        bare.cuCtxDisablePeerAccess(owners);
    return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
}

static bool grants_denied_access(const CUmemAccessDesc *grants, size_t count, int owner) {
    for (size_t i = 0; grants && i < count; i++)
        if (grants[i].flags != CU_MEM_ACCESS_FLAGS_PROT_NONE &&
            is_denied_pair(device_at(grants[i].location), owner))
            return true;
    return false;
}

/* Returns false if nothing is mapped there. */
static bool find_owner_of_mapping(CUdeviceptr address, int *owner) {
    CUmemGenericAllocationHandle handle = 0;
    CUmemAllocationProp properties = {0};
    if (bare.cuMemRetainAllocationHandle(&handle, (void *)address) != 0)
        return false;
    bare.cuMemGetAllocationPropertiesFromHandle(&properties, handle);
    bare.cuMemRelease(handle);
    *owner = device_at(properties.location);
    return true;
}

/* The range may hold mappings of several devices' memory. */
HOOK(cuMemSetAccess, CUdeviceptr start, size_t size, const CUmemAccessDesc *grants, size_t count) {
    int owner = ON_THE_HOST;
    for (size_t at = 0; at < size; at += SMALLEST_MAPPING) {
        const int before = owner;
        if (!find_owner_of_mapping(start + at, &owner))
            break;
        if (owner != before && grants_denied_access(grants, count, owner))
            return CUDA_ERROR_INVALID_DEVICE;
    }
    return NEXT(cuMemSetAccess)(start, size, grants, count);
}

/* An imported pool is taken to be of any device that can reach it already. */
static bool grants_denied_access_to_pool(CUmemoryPool pool, const CUmemAccessDesc *grants,
                                         size_t count) {
    int owner = 0;
    int devices = 0;
    if (find_owner_of_pool(pool, &owner))
        return grants_denied_access(grants, count, owner);
    bare.cuDeviceGetCount(&devices);
    for (CUmemLocation at = {.type = CU_MEM_LOCATION_TYPE_DEVICE}; at.id < devices; at.id++) {
        CUmemAccess_flags access = CU_MEM_ACCESS_FLAGS_PROT_NONE;
        if (bare.cuMemPoolGetAccess(&access, pool, &at) == 0 &&
            access != CU_MEM_ACCESS_FLAGS_PROT_NONE && grants_denied_access(grants, count, at.id))
            return true;
    }
    return false;
}

HOOK(cuMemPoolSetAccess, CUmemoryPool pool, const CUmemAccessDesc *grants, size_t count) {
    return pool && grants_denied_access_to_pool(pool, grants, count)
               ? CUDA_ERROR_INVALID_DEVICE
               : NEXT(cuMemPoolSetAccess)(pool, grants, count);
}
