/* Shows the first device of the driver behind it as two devices. The second is a context of its own
   on the same card, made by public calls. Whatever is not defined here is the real driver's. */
#include <cuda.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#define TEXT(symbol) #symbol
#define NEXT(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, TEXT(name)))

enum {
    SECOND = 1,
    MOST_HANDLES = 256
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(CUcontext) second;
static unsigned second_flags;
static int references;

static CUdevice card_of(CUdevice device) {
    return device == SECOND ? 0 : device;
}

static bool is_second(CUcontext context) {
    return context && context == second;
}

static bool are_both(CUdevice one, CUdevice other) {
    return one != other && card_of(one) == 0 && card_of(other) == 0;
}

CUresult cuDeviceGetCount(int *count) {
    const CUresult result = NEXT(cuDeviceGetCount)(count);
    if (result == CUDA_SUCCESS && *count > 0)
        *count = 2;
    return result;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    const CUresult result = NEXT(cuDeviceGet)(device, card_of(ordinal));
    if (result == CUDA_SUCCESS)
        *device = ordinal;
    return result;
}

#define EACH(...) __VA_ARGS__
#define ON_THE_CARD(name, parameters, arguments)         \
    CUresult name(EACH parameters, CUdevice dev) {       \
        return NEXT(name)(EACH arguments, card_of(dev)); \
    }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
ON_THE_CARD(cuDeviceGetAttribute, (int *value, CUdevice_attribute which), (value, which))
ON_THE_CARD(cuDeviceGetName, (char *text, int size), (text, size))
ON_THE_CARD(cuDeviceGetPCIBusId, (char *text, int size), (text, size))
ON_THE_CARD(cuDeviceTotalMem, (size_t *bytes), (bytes))
ON_THE_CARD(cuDeviceGetDefaultMemPool, (CUmemoryPool * pool), (pool))
ON_THE_CARD(cuDeviceGetMemPool, (CUmemoryPool * pool), (pool))
ON_THE_CARD(cuKernelGetAttribute, (int *value, CUfunction_attribute which, CUkernel kernel),
            (value, which, kernel))
ON_THE_CARD(cuKernelSetAttribute, (CUfunction_attribute which, int value, CUkernel kernel),
            (which, value, kernel))
ON_THE_CARD(cuKernelSetCacheConfig, (CUkernel kernel, CUfunc_cache config), (kernel, config))

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
    const CUresult result = NEXT(cuDeviceGetUuid)(uuid, card_of(device));
    if (result == CUDA_SUCCESS && device == SECOND)
        uuid->bytes[0] ^= 1;
    return result;
}

CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute which, CUdevice device,
                                 CUdevice peer) {
    if (!are_both(device, peer))
        return NEXT(cuDeviceGetP2PAttribute)(value, which, card_of(device), card_of(peer));
    *value = which == CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED;
    return CUDA_SUCCESS;
}

#define WITH_THE_CARD(type, copy, original) \
    type copy = *(original);                \
    (copy).location.id = card_of((copy).location.id)

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
    WITH_THE_CARD(CUmemPoolProps, on_card, properties);
    return NEXT(cuMemPoolCreate)(pool, &on_card);
}

CUresult cuMemGetAllocationGranularity(size_t *size, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags option) {
    WITH_THE_CARD(CUmemAllocationProp, on_card, properties);
    return NEXT(cuMemGetAllocationGranularity)(size, &on_card, option);
}

/* The handles that were last created for the second device. */
static CUmemGenericAllocationHandle seconds_handles[MOST_HANDLES];

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
    static size_t created;
    WITH_THE_CARD(CUmemAllocationProp, on_card, properties);
    const CUresult result = NEXT(cuMemCreate)(handle, size, &on_card, flags);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; result == CUDA_SUCCESS && i < MOST_HANDLES; i++)
        seconds_handles[i] = seconds_handles[i] == *handle ? 0 : seconds_handles[i];
    if (result == CUDA_SUCCESS && properties->location.id == SECOND)
        seconds_handles[created++ % MOST_HANDLES] = *handle;
    pthread_mutex_unlock(&lock);
    return result;
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle) {
    const CUresult result = NEXT(cuMemGetAllocationPropertiesFromHandle)(properties, handle);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; result == CUDA_SUCCESS && i < MOST_HANDLES; i++)
        if (seconds_handles[i] == handle)
            properties->location.id = SECOND;
    pthread_mutex_unlock(&lock);
    return result;
}

CUresult cuMemSetAccess(CUdeviceptr start, size_t size, const CUmemAccessDesc *grants,
                        size_t count) {
    CUresult result = CUDA_SUCCESS;
    for (size_t i = 0; result == CUDA_SUCCESS && i < count; i++) {
        WITH_THE_CARD(CUmemAccessDesc, on_card, &grants[i]);
        result = NEXT(cuMemSetAccess)(start, size, &on_card, 1);
    }
    return result;
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *grants, size_t count) {
    CUresult result = CUDA_SUCCESS;
    for (size_t i = 0; result == CUDA_SUCCESS && i < count; i++) {
        WITH_THE_CARD(CUmemAccessDesc, on_card, &grants[i]);
        result = NEXT(cuMemPoolSetAccess)(pool, &on_card, 1);
    }
    return result;
}

CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) {
    const CUresult result = NEXT(cuDeviceCanAccessPeer)(can, card_of(device), card_of(peer));
    if (result == CUDA_SUCCESS)
        *can = are_both(device, peer);
    return result;
}

/* The driver refuses peer access within one card, though its contexts reach each other's memory.
   Each entry holds the ids of the two contexts, so that it lapses when either ends. */
static CUresult set_peer_access(CUcontext peer, bool enabled) {
    static unsigned long long granted[2][2];
    unsigned long long own_id = 0;
    unsigned long long peer_id = 0;
    if (cuCtxGetId(NULL, &own_id) != CUDA_SUCCESS || cuCtxGetId(peer, &peer_id) != CUDA_SUCCESS)
        return CUDA_ERROR_INVALID_CONTEXT;
    pthread_mutex_lock(&lock);
    unsigned long long *entry = granted[is_second(peer)];
    const bool was_enabled = entry[0] == own_id && entry[1] == peer_id;
    entry[0] = enabled ? own_id : 0;
    entry[1] = peer_id;
    pthread_mutex_unlock(&lock);
    if (enabled != was_enabled)
        return CUDA_SUCCESS;
    return enabled ? CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED : CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
}

static bool is_other_device(CUcontext peer) {
    CUcontext own = NULL;
    return peer && cuCtxGetCurrent(&own) == CUDA_SUCCESS && is_second(own) != is_second(peer);
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    return flags == 0 && is_other_device(peer) ? set_peer_access(peer, true)
                                               : NEXT(cuCtxEnablePeerAccess)(peer, flags);
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
    return is_other_device(peer) ? set_peer_access(peer, false)
                                 : NEXT(cuCtxDisablePeerAccess)(peer);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    if (device != SECOND || !context)
        return NEXT(cuDevicePrimaryCtxRetain)(context, card_of(device));
    CUresult result = CUDA_SUCCESS;
    CUcontext made = NULL;
    pthread_mutex_lock(&lock);
    if (!second)
        result = NEXT(cuCtxCreate)(&made, NULL, second_flags, 0);
    if (made && result == CUDA_SUCCESS) {
        NEXT(cuCtxPopCurrent)(NULL);
        second = made;
    }
    references += result == CUDA_SUCCESS;
    *context = second;
    pthread_mutex_unlock(&lock);
    return result;
}

/* A real primary context keeps its handle. This one does not, so other threads must not have it
   current. */
static CUresult end_second(bool only_if_unused) {
    pthread_mutex_lock(&lock);
    references -= only_if_unused && references > 0;
    CUcontext ended = only_if_unused && references > 0 ? NULL : atomic_exchange(&second, NULL);
    const CUresult result = ended ? NEXT(cuCtxDestroy)(ended) : CUDA_SUCCESS;
    pthread_mutex_unlock(&lock);
    return result;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    return device == SECOND ? end_second(true) : NEXT(cuDevicePrimaryCtxRelease)(device);
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
    return device == SECOND ? end_second(false) : NEXT(cuDevicePrimaryCtxReset)(device);
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
    if (device != SECOND)
        return NEXT(cuDevicePrimaryCtxSetFlags)(device, flags);
    second_flags = flags;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
    const CUresult result = NEXT(cuDevicePrimaryCtxGetState)(card_of(device), flags, active);
    if (result == CUDA_SUCCESS && device == SECOND) {
        *flags = second_flags;
        *active = second != NULL;
    }
    return result;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    CUcontext context = NULL;
    const CUresult result = NEXT(cuCtxGetDevice)(device);
    if (result == CUDA_SUCCESS && cuCtxGetCurrent(&context) == CUDA_SUCCESS && is_second(context))
        *device = SECOND;
    return result;
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice *device) {
    CUcontext context = NULL;
    const CUresult result = NEXT(cuStreamGetDevice)(stream, device);
    if (result == CUDA_SUCCESS && cuStreamGetCtx(stream, &context) == CUDA_SUCCESS &&
        is_second(context))
        *device = SECOND;
    return result;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *which, void **values,
                                CUdeviceptr address) {
    __typeof__(&cuPointerGetAttributes) real = NEXT(cuPointerGetAttributes);
    CUpointer_attribute owner = CU_POINTER_ATTRIBUTE_CONTEXT;
    CUcontext context = NULL;
    const CUresult result = real(count, which, values, address);
    for (unsigned i = 0; result == CUDA_SUCCESS && i < count; i++)
        if (which[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL &&
            real(1, &owner, &(void *){(void *)&context}, address) == CUDA_SUCCESS &&
            is_second(context))
            *(int *)values[i] = SECOND;
    return result;
}

/* Returns our definition of the function that the driver found, if this file has one. */
CUresult cuGetProcAddress(const char *name, void **address, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status) {
    const CUresult result = NEXT(cuGetProcAddress)(name, address, version, flags, status);
    Dl_info found;
    Dl_info own;
    if (result != CUDA_SUCCESS || !dladdr(*address, &found) || !found.dli_sname ||
        found.dli_saddr != *address || !dladdr(&lock, &own))
        return result;
    void *library = dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    *address = dlsym(library, found.dli_sname);
    dlclose(library);
    return result;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
