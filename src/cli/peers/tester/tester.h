/* The tester calls the driver itself, with pinned memory, so none of our hooks is in its way. */
#ifndef TESTER_TESTER_H
#define TESTER_TESTER_H

#include "cli/peers/messages.h"
#include "driver/driver.h"

/* clang-format off */
#define EVERY_CALL(X) \
    X(cuCtxDisablePeerAccess, 4000) X(cuCtxEnablePeerAccess, 4000) X(cuCtxSetCurrent, 4000) \
    X(cuCtxSynchronize, 2000) X(cuDeviceCanAccessPeer, 4000) X(cuDeviceGetCount, 2000) \
    X(cuDeviceGetP2PAttribute, 8000) X(cuDeviceGetPCIBusId, 4010) X(cuDeviceGetUuid, 11040) \
    X(cuDevicePrimaryCtxRetain, 7000) X(cuInit, 2000) X(cuIpcCloseMemHandle, 4010) \
    X(cuIpcGetMemHandle, 4010) X(cuIpcOpenMemHandle, 11000) X(cuKernelGetFunction, 12000) \
    X(cuLaunchKernel, 4000) X(cuLibraryGetKernel, 12000) X(cuLibraryLoadData, 12000) \
    X(cuMemAddressFree, 10020) X(cuMemAddressReserve, 10020) X(cuMemAlloc, 3020) \
    X(cuMemAllocFromPoolAsync, 11020) X(cuMemCreate, 10020) X(cuMemFree, 3020) \
    X(cuMemFreeAsync, 11020) X(cuMemFreeHost, 2000) X(cuMemHostAlloc, 2020) X(cuMemMap, 10020) \
    X(cuMemPoolCreate, 11020) X(cuMemPoolDestroy, 11020) X(cuMemPoolSetAccess, 11020) \
    X(cuMemRelease, 10020) X(cuMemSetAccess, 10020) X(cuMemUnmap, 10020) X(cuMemcpy, 4000) \
    X(cuMemcpyAsync, 4000) X(cuMemcpyPeer, 4000) X(cuMemcpyPeerAsync, 4000) \
    X(cuStreamCreate, 2000) X(cuStreamSynchronize, 2000)
/* clang-format on */

#define CALL_FIELD(name, version) __typeof__(name) *(name);
extern struct Calls {
    EVERY_CALL(CALL_FIELD)
} cu;

enum {
    TRIAL_BYTES = 2 << 20 /* the least that can be mapped */
};

typedef struct {
    CUcontext context;
    CUstream stream;
    CUfunction kernel;        /* moves one word for each thread */
    CUdeviceptr own, offered; /* TRIAL_BYTES each: for its own side of a trial, and for others' */
} Device;

extern Device devices[MOST_CARDS];

/* A buffer of pinned memory, through which device memory is filled and checked. */
typedef struct {
    uint64_t *words;
    size_t size;
} Window;

CUresult open_window(Window *window, size_t size);
/* The pattern differs with the seed and the offset, to expose stale and misplaced bytes. These wait
   for the device, and leave its context current. */
CUresult write_pattern(Window window, const Device *device, CUdeviceptr to, unsigned seed);
CUresult read_into(Window window, const Device *device, CUdeviceptr from);
/* For a part of what was read. */
uint64_t count_wrong_bytes(Window window, size_t offset, size_t size, unsigned seed);

CUresult prepare_trial(const Request *request, Reply *reply);
CUresult run_trial(const Request *request, Reply *reply);
CUresult end_trial(const Request *request, Reply *reply);

CUresult time_host_link(const Request *request, Reply *reply);
CUresult time_peer_link(const Request *request, Reply *reply);

#endif
