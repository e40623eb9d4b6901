/* Asks for every kind of peer access from device 0 to device 1, and prints the answers. With
   LINKS_DRIVER it calls the driver for them, and otherwise the runtime. */
#include <cuda.h>
#include <cuda_runtime_api.h>

#include "which_runtime.h"

#include <sys/wait.h>
#include <unistd.h>

enum {
    SIZE = 2 << 20
};

#define MUST(call) ((call) == 0 ? (void)0 : (printf("%s failed\n", #call), exit(EXIT_FAILURE)))
#define SEE(name, call) printf("%s %d\n", name, (int)(call))

#ifdef LINKS_DRIVER
#define DRIVER(name) name
#define EITHER(by_runtime, by_driver) (by_driver)
#else
#define DRIVER(name) ((__typeof__(name) *)entry_point(#name))
#define EITHER(by_runtime, by_driver) (by_runtime)

static void *entry_point(const char *name) {
    void *function = NULL;
    MUST(cudaGetDriverEntryPointByVersion(name, &function, 12000, 0, NULL));
    return function;
}
#endif

static CUmemAccessDesc access_for(int device) {
    return (CUmemAccessDesc){{.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device},
                             CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
}

static void see_queries(int device, int peer) {
    int value = -1;
    MUST(EITHER(cudaDeviceCanAccessPeer(&value, device, peer),
                cuDeviceCanAccessPeer(&value, device, peer)));
    SEE("can", value);
    MUST(EITHER(
        cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, device, peer),
        cuDeviceGetP2PAttribute(&value, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, device, peer)));
    SEE("supported", value);
}

static void see_enabling(void) {
    CUcontext peer = NULL;
    MUST(DRIVER(cuDevicePrimaryCtxRetain)(&peer, 1));
    SEE("flags", EITHER(cudaDeviceEnablePeerAccess(1, 1), cuCtxEnablePeerAccess(peer, 1)));
    SEE("enable", EITHER(cudaDeviceEnablePeerAccess(1, 0), cuCtxEnablePeerAccess(peer, 0)));
    SEE("disable", EITHER(cudaDeviceDisablePeerAccess(1), cuCtxDisablePeerAccess(peer)));
}

static int grant_to_pool(CUmemoryPool pool, int device) {
    const CUmemAccessDesc grant = access_for(device);
    return EITHER(cudaMemPoolSetAccess(pool, (const struct cudaMemAccessDesc *)&grant, 1),
                  cuMemPoolSetAccess(pool, &grant, 1));
}

/* Where there is a third device, it has access first. */
static void see_pools(int devices) {
    const CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = access_for(1).location};
    CUmemoryPool pools[2] = {NULL, NULL};
    MUST(cudaDeviceGetDefaultMemPool(&pools[0], 0) ||
         DRIVER(cuMemPoolCreate)(&pools[1], &properties));
    for (int owner = 0; owner < 2; owner++) {
        MUST(grant_to_pool(pools[owner], owner) || (devices > 2 && grant_to_pool(pools[owner], 2)));
        SEE("pool", grant_to_pool(pools[owner], !owner));
    }
    MUST(DRIVER(cuMemPoolDestroy)(pools[1]));
}

/* Only the second half is the other device's. */
static void see_mappings(void) {
    const CUmemAccessDesc grant = access_for(0);
    CUdeviceptr start = 0;
    MUST(DRIVER(cuMemAddressReserve)(&start, 2 * (size_t)SIZE, 0, 0, 0));
    for (int owner = 0; owner < 2; owner++) {
        const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                .location = access_for(owner).location};
        CUmemGenericAllocationHandle handle = 0;
        MUST(DRIVER(cuMemCreate)(&handle, SIZE, &properties, 0));
        MUST(DRIVER(cuMemMap)(start + (size_t)owner * SIZE, SIZE, 0, handle, 0));
    }
    MUST(DRIVER(cuMemSetAccess)(start, SIZE, &grant, 1));
    SEE("mapping", DRIVER(cuMemSetAccess)(start, 2 * (size_t)SIZE, &grant, 1));
}

static _Noreturn void export_memory(int to, int until) {
    for (int owner = 0; owner < 2; owner++) {
        cudaIpcMemHandle_t handle;
        void *memory = NULL;
        MUST(cudaSetDevice(owner) || cudaMalloc(&memory, SIZE) ||
             cudaIpcGetMemHandle(&handle, memory));
        MUST(write(to, &handle, sizeof handle) != sizeof handle);
    }
    _exit(read(until, &(char){0}, 1) != 0);
}

static void see_shared_memory(int from) {
    for (int owner = 0; owner < 2; owner++) {
        union {
            cudaIpcMemHandle_t for_runtime;
            CUipcMemHandle for_driver;
        } handle;
        void *memory = NULL;
        MUST(read(from, &handle, sizeof handle) != sizeof handle);
        SEE(owner ? "ipc" : "own_ipc",
            EITHER(cudaIpcOpenMemHandle(&memory, handle.for_runtime, 1),
                   cuIpcOpenMemHandle((CUdeviceptr *)&memory, handle.for_driver, 1)));
    }
}

int main(void) {
    int handles[2];
    int life[2];
    int devices = 0;
    MUST(pipe(handles) || pipe(life));
    if (fork() == 0) {
        close(life[1]);
        export_memory(handles[1], life[0]);
    }
    close(handles[1]);
    require_runtime("lite");
    MUST(cudaGetDeviceCount(&devices) || cudaSetDevice(0));
    see_queries(0, 1);
    see_queries(1, 0);
    see_enabling();
    see_pools(devices);
    see_mappings();
    see_shared_memory(handles[0]);
    close(life[1]);
    return wait(NULL) < 0;
}
