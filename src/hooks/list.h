/* The driver functions that we hook or record. The runtime, the front, the recorder and the
   preloaded stubs all take them from here. A new hook is a row here and a HOOK in this folder.

   A row holds:
   - the symbol that the driver exports, and the CUDA version of its signature;
   - when the hook is on;
   - the recorder's Role and the other fields of its Watch, in brackets;
   - the parameters.
   TWINS adds the variant for the per-thread default stream, by its suffix and version. */
#ifndef HOOKS_LIST_H
#define HOOKS_LIST_H

#include "driver/parameters.h"

#include <cuda.h>
#include <stdint.h>

/* The header renames these to their later forms, and we have both. */
#undef cuDevicePrimaryCtxRelease
#undef cuDevicePrimaryCtxReset
#undef cuGetProcAddress

/* Each row arrives as X(symbol, version, when, watch, parameters, arguments, the arguments as
   numbers). The last four are in brackets. */
#define ONE(X, ...) X(__VA_ARGS__)
#define TWINS(X, symbol, version, suffix, twin_version, ...) \
    X(symbol, version, __VA_ARGS__) X(symbol##suffix, twin_version, __VA_ARGS__)
#define TAKES(...) \
    (DECLARATIONS(__VA_ARGS__)), (NAMES_OF(__VA_ARGS__)), (EACH(NUMBER_OF, __VA_ARGS__))
#define TAKES_NOTHING (void), (), (0)
#define NUMBER_OF(type, name) (uintptr_t)(name)
#define UNBRACKETED(...) __VA_ARGS__

/* clang-format off */
#define TO_DEVICE (CUdeviceptr, to), (const void *, from), (size_t, size)
#define TO_HOST (void *, to), (CUdeviceptr, from), (size_t, size)
#define EITHER_SIDE (CUdeviceptr, to), (CUdeviceptr, from), (size_t, size)
#define ROWS_2D (const CUDA_MEMCPY2D *, copy)
#define BOX_3D (const CUDA_MEMCPY3D *, copy)
#define IN_STREAM (CUstream, stream)
#define DEVICE_PAIR (CUdevice, device), (CUdevice, peer)
#define GRANTS (const CUmemAccessDesc *, grants), (size_t, count)
#define ACROSS (CUdeviceptr, to), (CUcontext, to_context), (CUdeviceptr, from), (CUcontext, from_context), (size_t, size)
#define BOX_ACROSS (const CUDA_MEMCPY3D_PEER *, copy)
/* The handle is a struct, which cannot be a number. */
#define TAKES_A_HANDLE (CUdeviceptr *memory, CUipcMemHandle handle, unsigned flags), (memory, handle, flags), (0)
#define LIBRARY_OPTIONS (CUjit_option *, jit_options), (void **, jit_values), (unsigned, jit_count), \
    (CUlibraryOption *, options), (void **, values), (unsigned, count)
#define KERNEL_LAUNCH (CUfunction, kernel), (unsigned, grid_x), (unsigned, grid_y), (unsigned, grid_z), \
    (unsigned, block_x), (unsigned, block_y), (unsigned, block_z), (unsigned, shared_bytes), IN_STREAM, (void **, arguments)

#define HOOKED_FUNCTIONS(X) \
    ONE(X, cuGetProcAddress, 11030, ALWAYS, (LOOKS_UP), TAKES((const char *, name), (void **, address), (int, version), (cuuint64_t, flags))) \
    ONE(X, cuGetProcAddress_v2, 12000, ALWAYS, (LOOKS_UP), TAKES((const char *, name), (void **, address), (int, version), (cuuint64_t, flags), (CUdriverProcAddressQueryResult *, status))) \
    \
    TWINS(X, cuMemcpy, 4000, _ptds, 7000, ALWAYS, (COPIES, .size = 3), TAKES(EITHER_SIDE)) \
    TWINS(X, cuMemcpyAsync, 4000, _ptsz, 7000, ALWAYS, (COPIES, .size = 3, .stream = 4), TAKES(EITHER_SIDE, IN_STREAM)) \
    TWINS(X, cuMemcpyHtoD_v2, 3020, _ptds, 7000, ALWAYS, (COPIES, .size = 3), TAKES(TO_DEVICE)) \
    TWINS(X, cuMemcpyHtoDAsync_v2, 3020, _ptsz, 7000, ALWAYS, (COPIES, .size = 3, .stream = 4), TAKES(TO_DEVICE, IN_STREAM)) \
    TWINS(X, cuMemcpyDtoH_v2, 3020, _ptds, 7000, ALWAYS, (COPIES, .size = 3), TAKES(TO_HOST)) \
    TWINS(X, cuMemcpyDtoHAsync_v2, 3020, _ptsz, 7000, ALWAYS, (COPIES, .size = 3, .stream = 4), TAKES(TO_HOST, IN_STREAM)) \
    TWINS(X, cuMemcpy2D_v2, 3020, _ptds, 7000, ALWAYS, (COPIES_2D), TAKES(ROWS_2D)) \
    TWINS(X, cuMemcpy2DUnaligned_v2, 3020, _ptds, 7000, ALWAYS, (COPIES_2D), TAKES(ROWS_2D)) \
    TWINS(X, cuMemcpy2DAsync_v2, 3020, _ptsz, 7000, ALWAYS, (COPIES_2D, .stream = 2), TAKES(ROWS_2D, IN_STREAM)) \
    TWINS(X, cuMemcpy3D_v2, 3020, _ptds, 7000, ALWAYS, (COPIES_3D), TAKES(BOX_3D)) \
    TWINS(X, cuMemcpy3DAsync_v2, 3020, _ptsz, 7000, ALWAYS, (COPIES_3D, .stream = 2), TAKES(BOX_3D, IN_STREAM)) \
    \
    ONE(X, cuCtxDestroy_v2, 4000, ALWAYS, (DESTROYS_CONTEXT), TAKES((CUcontext, context))) \
    ONE(X, cuCtxDetach, 2000, ALWAYS, (DESTROYS_CONTEXT), TAKES((CUcontext, context))) \
    ONE(X, cuDevicePrimaryCtxRelease_v2, 11000, ALWAYS, (RELEASES_CONTEXT), TAKES((CUdevice, device))) \
    ONE(X, cuDevicePrimaryCtxReset, 7000, ALWAYS, (RESETS_DEVICE), TAKES((CUdevice, device))) \
    ONE(X, cuDevicePrimaryCtxReset_v2, 11000, ALWAYS, (RESETS_DEVICE), TAKES((CUdevice, device))) \
    ONE(X, cuCtxCreate_v2, 3020, FOR_LEAN | FOR_WAITS, (CREATES_CONTEXT), TAKES((CUcontext *, context), (unsigned, flags), (CUdevice, device))) \
    ONE(X, cuCtxCreate_v3, 11040, FOR_LEAN | FOR_WAITS, (CREATES_CONTEXT), TAKES((CUcontext *, context), (CUexecAffinityParam *, affinities), (int, count), (unsigned, flags), (CUdevice, device))) \
    ONE(X, cuCtxCreate_v4, 12050, FOR_LEAN | FOR_WAITS, (CREATES_CONTEXT), TAKES((CUcontext *, context), (CUctxCreateParams *, parameters), (unsigned, flags), (CUdevice, device))) \
    \
    ONE(X, cuMemHostRegister_v2, 6050, ALWAYS, (MAY_FAIL, PINNED_MEMORY, .size = 2), TAKES((void *, memory), (size_t, size), (unsigned, flags))) \
    ONE(X, cuMemHostUnregister, 4000, FOR_FAST_PINNING, (MAY_FAIL), TAKES((void *, memory))) \
    ONE(X, cuMemHostAlloc, 2020, FOR_FAST_PINNING, (ACQUIRES, PINNED_MEMORY, .size = 2), TAKES((void **, memory), (size_t, size), (unsigned, flags))) \
    ONE(X, cuMemAllocHost_v2, 3020, FOR_FAST_PINNING, (ACQUIRES, PINNED_MEMORY, .size = 2), TAKES((void **, memory), (size_t, size))) \
    ONE(X, cuMemFreeHost, 2000, FOR_FAST_PINNING, (FREES), TAKES((void *, memory))) \
    \
    ONE(X, cuCtxSetCurrent, 4000, FOR_WAITS, (MAY_FAIL), TAKES((CUcontext, context))) \
    ONE(X, cuCtxPushCurrent_v2, 4000, FOR_WAITS, (MAY_FAIL), TAKES((CUcontext, context))) \
    ONE(X, cuCtxGetFlags, 7000, FOR_WAITS, (MAY_FAIL), TAKES((unsigned *, flags))) \
    ONE(X, cuCtxSetFlags, 12010, FOR_WAITS, (MAY_FAIL), TAKES((unsigned, flags))) \
    ONE(X, cuDevicePrimaryCtxSetFlags_v2, 11000, FOR_WAITS, (MAY_FAIL), TAKES((CUdevice, device), (unsigned, flags))) \
    ONE(X, cuEventCreate, 2000, FOR_WAITS, (ACQUIRES, EVENT), TAKES((CUevent *, event), (unsigned, flags))) \
    ONE(X, cuEventSynchronize, 2000, FOR_WAITS, (WAITS), TAKES((CUevent, event))) \
    ONE(X, cuCtxSynchronize, 2000, FOR_WAITS, (WAITS), TAKES_NOTHING) \
    TWINS(X, cuStreamSynchronize, 2000, _ptsz, 7000, FOR_WAITS, (WAITS), TAKES(IN_STREAM)) \
    \
    ONE(X, cuDeviceCanAccessPeer, 4000, FOR_PEERS, (MAY_FAIL), TAKES((int *, can), DEVICE_PAIR)) \
    ONE(X, cuDeviceGetP2PAttribute, 8000, FOR_PEERS, (MAY_FAIL), TAKES((int *, value), (CUdevice_P2PAttribute, attribute), DEVICE_PAIR)) \
    ONE(X, cuDeviceGetP2PAtomicCapabilities, 13000, FOR_PEERS, (MAY_FAIL), TAKES((unsigned *, capabilities), (const CUatomicOperation *, operations), (unsigned, count), DEVICE_PAIR)) \
    ONE(X, cuCtxEnablePeerAccess, 4000, FOR_PEERS, (ENABLES_PEER), TAKES((CUcontext, peer), (unsigned, flags))) \
    ONE(X, cuIpcOpenMemHandle_v2, 11000, FOR_PEERS, (MAY_FAIL), TAKES_A_HANDLE) \
    ONE(X, cuMemSetAccess, 10020, FOR_PEERS, (MAY_FAIL), TAKES((CUdeviceptr, start), (size_t, size), GRANTS)) \
    ONE(X, cuMemPoolSetAccess, 11020, FOR_PEERS, (MAY_FAIL), TAKES((CUmemoryPool, pool), GRANTS)) \
    ONE(X, cuMemPoolCreate, 11020, FOR_PEERS | FOR_LIMIT, (MAY_FAIL), TAKES((CUmemoryPool *, pool), (const CUmemPoolProps *, properties))) \
    ONE(X, cuMemPoolDestroy, 11020, FOR_PEERS | FOR_LIMIT, (MAY_FAIL), TAKES((CUmemoryPool, pool))) \
    \
    ONE(X, cuDeviceTotalMem_v2, 3020, FOR_LIMIT, (MAY_FAIL), TAKES((size_t *, total), (CUdevice, device))) \
    ONE(X, cuMemGetInfo_v2, 3020, FOR_LIMIT, (MAY_FAIL), TAKES((size_t *, available), (size_t *, total))) \
    ONE(X, cuArrayCreate_v2, 3020, FOR_LIMIT, (MAY_FAIL), TAKES((CUarray *, array), (const CUDA_ARRAY_DESCRIPTOR *, shape))) \
    ONE(X, cuArray3DCreate_v2, 3020, FOR_LIMIT, (MAY_FAIL), TAKES((CUarray *, array), (const CUDA_ARRAY3D_DESCRIPTOR *, shape))) \
    ONE(X, cuMipmappedArrayCreate, 5000, FOR_LIMIT, (MAY_FAIL), TAKES((CUmipmappedArray *, array), (const CUDA_ARRAY3D_DESCRIPTOR *, shape), (unsigned, levels))) \
    ONE(X, cuArrayDestroy, 2000, FOR_LIMIT, (MAY_FAIL), TAKES((CUarray, array))) \
    ONE(X, cuMipmappedArrayDestroy, 5000, FOR_LIMIT, (MAY_FAIL), TAKES((CUmipmappedArray, array))) \
    ONE(X, cuMemAlloc_v2, 3020, FOR_LIMIT, (ACQUIRES, DEVICE_MEMORY, .size = 2), TAKES((CUdeviceptr *, memory), (size_t, size))) \
    ONE(X, cuMemAllocPitch_v2, 3020, FOR_LIMIT, (ACQUIRES_ROWS, DEVICE_MEMORY), TAKES((CUdeviceptr *, memory), (size_t *, pitch), (size_t, width), (size_t, height), (unsigned, element))) \
    ONE(X, cuMemCreate, 10020, FOR_LIMIT, (ACQUIRES_HANDLE, DEVICE_MEMORY, .size = 2), TAKES((CUmemGenericAllocationHandle *, handle), (size_t, size), (const CUmemAllocationProp *, properties), (unsigned long long, flags))) \
    TWINS(X, cuMemAllocAsync, 11020, _ptsz, 11020, FOR_LIMIT, (ACQUIRES, DEVICE_MEMORY, .size = 2, .stream = 3), TAKES((CUdeviceptr *, memory), (size_t, size), IN_STREAM)) \
    TWINS(X, cuMemAllocFromPoolAsync, 11020, _ptsz, 11020, FOR_LIMIT, (ACQUIRES, DEVICE_MEMORY, .size = 2, .stream = 4), TAKES((CUdeviceptr *, memory), (size_t, size), (CUmemoryPool, pool), IN_STREAM)) \
    ONE(X, cuMemFree_v2, 3020, FOR_LIMIT, (FREES), TAKES((CUdeviceptr, memory))) \
    TWINS(X, cuMemFreeAsync, 11020, _ptsz, 11020, FOR_LIMIT, (RELEASES), TAKES((CUdeviceptr, memory), IN_STREAM)) \
    ONE(X, cuMemRetainAllocationHandle, 11000, FOR_LIMIT, (RETAINS_HANDLE), TAKES((CUmemGenericAllocationHandle *, handle), (void *, address))) \
    ONE(X, cuMemRelease, 10020, FOR_LIMIT, (RELEASES_HANDLE), TAKES((CUmemGenericAllocationHandle, handle))) \
    ONE(X, cuMemMap, 10020, FOR_LIMIT, (MAPS), TAKES((CUdeviceptr, start), (size_t, size), (size_t, offset), (CUmemGenericAllocationHandle, handle), (unsigned long long, flags))) \
    ONE(X, cuMemUnmap, 10020, FOR_LIMIT, (UNMAPS), TAKES((CUdeviceptr, start), (size_t, size))) \
    ONE(X, cuGraphInstantiateWithFlags, 11040, FOR_LIMIT, (INSTANTIATES), TAKES((CUgraphExec *, exec), (CUgraph, graph), (unsigned long long, flags))) \
    TWINS(X, cuGraphInstantiateWithParams, 12000, _ptsz, 12000, FOR_LIMIT, (INSTANTIATES), TAKES((CUgraphExec *, exec), (CUgraph, graph), (CUDA_GRAPH_INSTANTIATE_PARAMS *, parameters))) \
    ONE(X, cuGraphExecDestroy, 10000, FOR_LIMIT, (DESTROYS_GRAPH), TAKES((CUgraphExec, exec))) \
    \
    ONE(X, cuDevicePrimaryCtxRetain, 7000, FOR_LEAN, (RETAINS_CONTEXT), TAKES((CUcontext *, context), (CUdevice, device))) \
    ONE(X, cuCtxSetLimit, 3010, FOR_LEAN, (MAY_FAIL), TAKES((CUlimit, limit), (size_t, value))) \
    ONE(X, cuGetErrorString, 6000, FOR_LEAN, (MAY_FAIL), TAKES((CUresult, error), (const char **, text))) \
    ONE(X, cuLibraryLoadData, 12000, FOR_LEAN, (MAY_FAIL), TAKES((CUlibrary *, library), (const void *, code), LIBRARY_OPTIONS)) \
    ONE(X, cuLibraryLoadFromFile, 12000, FOR_LEAN, (MAY_FAIL), TAKES((CUlibrary *, library), (const char *, path), LIBRARY_OPTIONS)) \
    ONE(X, cuModuleLoad, 2000, FOR_LEAN, (MAY_FAIL), TAKES((CUmodule *, module), (const char *, path))) \
    ONE(X, cuModuleLoadData, 2000, FOR_LEAN, (MAY_FAIL), TAKES((CUmodule *, module), (const void *, code))) \
    ONE(X, cuModuleLoadDataEx, 2010, FOR_LEAN, (MAY_FAIL), TAKES((CUmodule *, module), (const void *, code), (unsigned, count), (CUjit_option *, options), (void **, values))) \
    ONE(X, cuModuleLoadFatBinary, 2000, FOR_LEAN, (MAY_FAIL), TAKES((CUmodule *, module), (const void *, code)))

/* These have no hook, but the recorder reads their arguments. Of a function that has no row, it sees
   the place and the result. */
#define RECORDED_FUNCTIONS(X) \
    TWINS(X, cuLaunchKernel, 4000, _ptsz, 7000, NEVER, (LAUNCHES, .stream = 9), TAKES(KERNEL_LAUNCH, (void **, extra))) \
    TWINS(X, cuLaunchCooperativeKernel, 9000, _ptsz, 9000, NEVER, (LAUNCHES, .stream = 9), TAKES(KERNEL_LAUNCH)) \
    TWINS(X, cuLaunchKernelEx, 11060, _ptsz, 11060, NEVER, (LAUNCHES_BY_CONFIG), TAKES((const CUlaunchConfig *, config), (CUfunction, kernel), (void **, arguments), (void **, extra))) \
    TWINS(X, cuGraphLaunch, 10000, _ptsz, 10000, NEVER, (LAUNCHES_GRAPH, .stream = 2), TAKES((CUgraphExec, exec), IN_STREAM)) \
    \
    ONE(X, cuMemAllocManaged, 6000, NEVER, (ACQUIRES, MANAGED_MEMORY, .size = 2), TAKES((CUdeviceptr *, memory), (size_t, size), (unsigned, flags))) \
    ONE(X, cuStreamCreate, 2000, NEVER, (ACQUIRES, STREAM), TAKES((CUstream *, stream), (unsigned, flags))) \
    ONE(X, cuStreamCreateWithPriority, 5050, NEVER, (ACQUIRES, STREAM), TAKES((CUstream *, stream), (unsigned, flags), (int, priority))) \
    ONE(X, cuStreamDestroy_v2, 4000, NEVER, (RELEASES), TAKES(IN_STREAM)) \
    ONE(X, cuEventDestroy_v2, 4000, NEVER, (RELEASES), TAKES((CUevent, event))) \
    \
    ONE(X, cuDevicePrimaryCtxRelease, 7000, NEVER, (RELEASES_FOR_RUNTIME), TAKES((CUdevice, device))) \
    ONE(X, cuGreenCtxDestroy, 12040, NEVER, (DESTROYS_GREEN_CONTEXT), TAKES((CUgreenCtx, context))) \
    ONE(X, cuCtxSynchronize_v2, 13000, NEVER, (WAITS), TAKES((CUcontext, context))) \
    ONE(X, cuCtxDisablePeerAccess, 4000, NEVER, (DISABLES_PEER), TAKES((CUcontext, peer))) \
    TWINS(X, cuMemcpyDtoD_v2, 3020, _ptds, 7000, NEVER, (MOVES, .size = 3), TAKES(EITHER_SIDE)) \
    TWINS(X, cuMemcpyDtoDAsync_v2, 3020, _ptsz, 7000, NEVER, (MOVES, .size = 3, .stream = 4), TAKES(EITHER_SIDE, IN_STREAM)) \
    TWINS(X, cuMemcpyPeer, 4000, _ptds, 7000, NEVER, (MOVES_ACROSS, .size = 5), TAKES(ACROSS)) \
    TWINS(X, cuMemcpyPeerAsync, 4000, _ptsz, 7000, NEVER, (MOVES_ACROSS, .size = 5, .stream = 6), TAKES(ACROSS, IN_STREAM)) \
    TWINS(X, cuMemcpy3DPeer, 4000, _ptds, 7000, NEVER, (MOVES_BOX_ACROSS), TAKES(BOX_ACROSS)) \
    TWINS(X, cuMemcpy3DPeerAsync, 4000, _ptsz, 7000, NEVER, (MOVES_BOX_ACROSS, .stream = 2), TAKES(BOX_ACROSS, IN_STREAM)) \
    /* UCX patches these two, which it cannot do to a pass-through. */ \
    ONE(X, cuModuleGetGlobal_v2, 3020, NEVER, (MAY_FAIL), TAKES((CUdeviceptr *, memory), (size_t *, size), (CUmodule, module), (const char *, name))) \
    ONE(X, cuLibraryGetGlobal, 12000, NEVER, (MAY_FAIL), TAKES((CUdeviceptr *, memory), (size_t *, size), (CUlibrary, library), (const char *, name))) \
    TWINS(X, cuEventRecord, 2000, _ptsz, 7000, NEVER, (MAY_FAIL), TAKES((CUevent, event), IN_STREAM)) \
    TWINS(X, cuEventRecordWithFlags, 11010, _ptsz, 11010, NEVER, (MAY_FAIL), TAKES((CUevent, event), IN_STREAM, (unsigned, flags))) \
    TWINS(X, cuStreamWaitEvent, 3020, _ptsz, 7000, NEVER, (MAY_FAIL), TAKES(IN_STREAM, (CUevent, event), (unsigned, flags))) \
    TWINS(X, cuStreamQuery, 2000, _ptsz, 7000, NEVER, (POLLS), TAKES(IN_STREAM)) \
    ONE(X, cuEventQuery, 2000, NEVER, (POLLS), TAKES((CUevent, event)))
/* clang-format on */

#define LISTED_FUNCTIONS(X) HOOKED_FUNCTIONS(X) RECORDED_FUNCTIONS(X)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a list of parameters cannot be bracketed again */
#define DECLARE_TYPE(symbol, version, when, watch, parameters, ...) \
    typedef CUresult Type_##symbol parameters;
LISTED_FUNCTIONS(DECLARE_TYPE)

#endif
