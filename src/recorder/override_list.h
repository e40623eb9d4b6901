/* The driver functions that the recorder watches. */
#ifndef RECORDER_OVERRIDE_LIST_H
#define RECORDER_OVERRIDE_LIST_H

#include "observe/process_record.h"

#define LIBRARY_BEHIND FRONT_BEHIND

/* Pasting `nothing` to a name keeps the header's macros from adding a version to it. */
#define TWINS(X, nothing, symbol, suffix, name, version, per_thread_version, ...) \
    X(symbol, name##nothing, version, 0, __VA_ARGS__)                             \
    X(symbol##suffix, name##nothing, per_thread_version, PER_THREAD, __VA_ARGS__)

/* After the four columns that overrides.h describes come the fields of a Watch. */
/* clang-format off */
#define EVERY_WATCHED(X) \
    TWINS(X, , cuLaunchKernel, _ptsz, cuLaunchKernel, 4000, 7000, LAUNCHES, .stream = 9) \
    TWINS(X, , cuLaunchCooperativeKernel, _ptsz, cuLaunchCooperativeKernel, 9000, 9000, LAUNCHES, .stream = 9) \
    TWINS(X, , cuLaunchKernelEx, _ptsz, cuLaunchKernelEx, 11060, 11060, LAUNCHES_BY_CONFIG) \
    TWINS(X, , cuGraphLaunch, _ptsz, cuGraphLaunch, 10000, 10000, LAUNCHES_GRAPH, .stream = 2) \
    X(cuGraphInstantiateWithFlags, cuGraphInstantiateWithFlags, 11040, 0, INSTANTIATES) \
    TWINS(X, , cuGraphInstantiateWithParams, _ptsz, cuGraphInstantiateWithParams, 12000, 12000, INSTANTIATES) \
    X(cuGraphExecDestroy, cuGraphExecDestroy, 10000, 0, DESTROYS_GRAPH) \
    X(cuMemAlloc_v2, cuMemAlloc, 3020, 0, ACQUIRES, DEVICE_MEMORY, .size = 2) \
    X(cuMemAllocPitch_v2, cuMemAllocPitch, 3020, 0, ACQUIRES_ROWS, DEVICE_MEMORY) \
    X(cuMemCreate, cuMemCreate, 10020, 0, ACQUIRES, DEVICE_MEMORY, .size = 2) \
    TWINS(X, , cuMemAllocAsync, _ptsz, cuMemAllocAsync, 11020, 11020, ACQUIRES, DEVICE_MEMORY, .size = 2, .stream = 3) \
    TWINS(X, , cuMemAllocFromPoolAsync, _ptsz, cuMemAllocFromPoolAsync, 11020, 11020, ACQUIRES, DEVICE_MEMORY, .size = 2, .stream = 4) \
    X(cuMemAllocManaged, cuMemAllocManaged, 6000, 0, ACQUIRES, MANAGED_MEMORY, .size = 2) \
    X(cuMemHostAlloc, cuMemHostAlloc, 2020, 0, ACQUIRES, PINNED_MEMORY, .size = 2) \
    X(cuMemAllocHost_v2, cuMemAllocHost, 3020, 0, ACQUIRES, PINNED_MEMORY, .size = 2) \
    X(cuStreamCreate, cuStreamCreate, 2000, 0, ACQUIRES, STREAM) \
    X(cuStreamCreateWithPriority, cuStreamCreateWithPriority, 5050, 0, ACQUIRES, STREAM) \
    X(cuEventCreate, cuEventCreate, 2000, 0, ACQUIRES, EVENT) \
    X(cuMemFree_v2, cuMemFree, 3020, 0, FREES) \
    X(cuMemFreeHost, cuMemFreeHost, 2000, 0, FREES) \
    TWINS(X, , cuMemFreeAsync, _ptsz, cuMemFreeAsync, 11020, 11020, RELEASES) \
    X(cuMemRelease, cuMemRelease, 10020, 0, RELEASES) \
    X(cuStreamDestroy_v2, cuStreamDestroy, 4000, 0, RELEASES) \
    X(cuEventDestroy_v2, cuEventDestroy, 4000, 0, RELEASES) \
    X(cuCtxDestroy_v2, cuCtxDestroy, 4000, 0, DESTROYS_CONTEXT) \
    X(cuDevicePrimaryCtxReset_v2, cuDevicePrimaryCtxReset, 11000, 0, RESETS_DEVICE) \
    X(cuCtxSynchronize, cuCtxSynchronize, 2000, 0, WAITS) \
    X(cuCtxSynchronize_v2, cuCtxSynchronize, 13000, 0, WAITS) \
    TWINS(X, , cuStreamSynchronize, _ptsz, cuStreamSynchronize, 2000, 7000, WAITS) \
    X(cuEventSynchronize, cuEventSynchronize, 2000, 0, WAITS) \
    TWINS(X, , cuMemcpy, _ptds, cuMemcpy, 4000, 7000, COPIES, .size = 3) \
    TWINS(X, , cuMemcpyHtoD_v2, _ptds, cuMemcpyHtoD, 3020, 7000, COPIES, .size = 3) \
    TWINS(X, , cuMemcpyDtoH_v2, _ptds, cuMemcpyDtoH, 3020, 7000, COPIES, .size = 3) \
    TWINS(X, , cuMemcpyAsync, _ptsz, cuMemcpyAsync, 4000, 7000, COPIES, .size = 3, .stream = 4) \
    TWINS(X, , cuMemcpyHtoDAsync_v2, _ptsz, cuMemcpyHtoDAsync, 3020, 7000, COPIES, .size = 3, .stream = 4) \
    TWINS(X, , cuMemcpyDtoHAsync_v2, _ptsz, cuMemcpyDtoHAsync, 3020, 7000, COPIES, .size = 3, .stream = 4) \
    TWINS(X, , cuMemcpy2D_v2, _ptds, cuMemcpy2D, 3020, 7000, COPIES_2D) \
    TWINS(X, , cuMemcpy2DUnaligned_v2, _ptds, cuMemcpy2DUnaligned, 3020, 7000, COPIES_2D) \
    TWINS(X, , cuMemcpy2DAsync_v2, _ptsz, cuMemcpy2DAsync, 3020, 7000, COPIES_2D, .stream = 2) \
    TWINS(X, , cuMemcpy3D_v2, _ptds, cuMemcpy3D, 3020, 7000, COPIES_3D) \
    TWINS(X, , cuMemcpy3DAsync_v2, _ptsz, cuMemcpy3DAsync, 3020, 7000, COPIES_3D, .stream = 2) \
    TWINS(X, , cuMemcpyDtoD_v2, _ptds, cuMemcpyDtoD, 3020, 7000, MAY_FAIL) \
    TWINS(X, , cuMemcpyDtoDAsync_v2, _ptsz, cuMemcpyDtoDAsync, 3020, 7000, MAY_FAIL) \
    TWINS(X, , cuMemsetD8_v2, _ptds, cuMemsetD8, 3020, 7000, MAY_FAIL) \
    TWINS(X, , cuMemsetD8Async, _ptsz, cuMemsetD8Async, 3020, 7000, MAY_FAIL) \
    TWINS(X, , cuEventRecord, _ptsz, cuEventRecord, 2000, 7000, MAY_FAIL) \
    TWINS(X, , cuStreamQuery, _ptsz, cuStreamQuery, 2000, 7000, MAY_FAIL) \
    X(cuEventQuery, cuEventQuery, 2000, 0, MAY_FAIL) \
    X(cuDevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, 7000, 0, MAY_FAIL) \
    X(cuModuleLoad, cuModuleLoad, 2000, 0, MAY_FAIL) \
    X(cuModuleLoadData, cuModuleLoadData, 2000, 0, MAY_FAIL) \
    X(cuModuleLoadDataEx, cuModuleLoadDataEx, 2010, 0, MAY_FAIL) \
    X(cuModuleLoadFatBinary, cuModuleLoadFatBinary, 2000, 0, MAY_FAIL) \
    X(cuModuleGetFunction, cuModuleGetFunction, 2000, 0, MAY_FAIL) \
    X(cuLibraryLoadData, cuLibraryLoadData, 12000, 0, MAY_FAIL) \
    X(cuLibraryGetKernel, cuLibraryGetKernel, 12000, 0, MAY_FAIL) \
    X(cuLibraryGetModule, cuLibraryGetModule, 12000, 0, MAY_FAIL) \
    X(cuLibraryGetGlobal, cuLibraryGetGlobal, 12000, 0, MAY_FAIL) \
    X(cuKernelGetFunction, cuKernelGetFunction, 12000, 0, MAY_FAIL) \
    X(cuKernelGetAttribute, cuKernelGetAttribute, 12000, 0, MAY_FAIL) \
    X(cuFuncGetAttribute, cuFuncGetAttribute, 2020, 0, MAY_FAIL)
/* clang-format on */

#define EVERY_OVERRIDE(X) LOOKUP_OVERRIDES(X) EVERY_WATCHED(X)

#endif
