/* The driver functions that the front overrides. Every other name goes straight to the driver. */
#ifndef FRONT_OVERRIDE_LIST_H
#define FRONT_OVERRIDE_LIST_H

#include "driver/front.h"

#define LIBRARY_BEHIND DRIVER_BEHIND

/* overrides.h describes the columns. */
/* clang-format off */
#define EVERY_OVERRIDE(X) \
    LOOKUP_OVERRIDES(X) \
    X(cuMemcpy, cuMemcpy, 4000, 0) \
    X(cuMemcpy_ptds, cuMemcpy, 7000, PER_THREAD) \
    X(cuMemcpyAsync, cuMemcpyAsync, 4000, 0) \
    X(cuMemcpyAsync_ptsz, cuMemcpyAsync, 7000, PER_THREAD) \
    X(cuMemcpyHtoD_v2, cuMemcpyHtoD, 3020, 0) \
    X(cuMemcpyHtoD_v2_ptds, cuMemcpyHtoD, 7000, PER_THREAD) \
    X(cuMemcpyHtoDAsync_v2, cuMemcpyHtoDAsync, 3020, 0) \
    X(cuMemcpyHtoDAsync_v2_ptsz, cuMemcpyHtoDAsync, 7000, PER_THREAD) \
    X(cuMemcpyDtoH_v2, cuMemcpyDtoH, 3020, 0) \
    X(cuMemcpyDtoH_v2_ptds, cuMemcpyDtoH, 7000, PER_THREAD) \
    X(cuMemcpyDtoHAsync_v2, cuMemcpyDtoHAsync, 3020, 0) \
    X(cuMemcpyDtoHAsync_v2_ptsz, cuMemcpyDtoHAsync, 7000, PER_THREAD) \
    X(cuMemcpy2D_v2, cuMemcpy2D, 3020, 0) \
    X(cuMemcpy2D_v2_ptds, cuMemcpy2D, 7000, PER_THREAD) \
    X(cuMemcpy2DAsync_v2, cuMemcpy2DAsync, 3020, 0) \
    X(cuMemcpy2DAsync_v2_ptsz, cuMemcpy2DAsync, 7000, PER_THREAD) \
    X(cuMemcpy3D_v2, cuMemcpy3D, 3020, 0) \
    X(cuMemcpy3D_v2_ptds, cuMemcpy3D, 7000, PER_THREAD) \
    X(cuMemcpy3DAsync_v2, cuMemcpy3DAsync, 3020, 0) \
    X(cuMemcpy3DAsync_v2_ptsz, cuMemcpy3DAsync, 7000, PER_THREAD) \
    X(cuMemcpy2DUnaligned_v2, cuMemcpy2DUnaligned, 3020, 0) \
    X(cuMemcpy2DUnaligned_v2_ptds, cuMemcpy2DUnaligned, 7000, PER_THREAD) \
    X(cuMemHostRegister_v2, cuMemHostRegister, 6050, 0) \
    X(cuMemHostUnregister, cuMemHostUnregister, 4000, 0) \
    X(cuMemHostAlloc, cuMemHostAlloc, 2020, 0) \
    X(cuMemAllocHost_v2, cuMemAllocHost, 3020, 0) \
    X(cuMemFreeHost, cuMemFreeHost, 2000, 0) \
    X(cuCtxDestroy_v2, cuCtxDestroy, 4000, 0) \
    X(cuDevicePrimaryCtxRelease_v2, cuDevicePrimaryCtxRelease, 11000, 0) \
    X(cuDevicePrimaryCtxReset_v2, cuDevicePrimaryCtxReset, 11000, 0) \
    X(cuCtxSetCurrent, cuCtxSetCurrent, 4000, 0) \
    X(cuCtxPushCurrent_v2, cuCtxPushCurrent, 4000, 0) \
    X(cuCtxGetFlags, cuCtxGetFlags, 7000, 0) \
    X(cuCtxSetFlags, cuCtxSetFlags, 12010, 0) \
    X(cuCtxSynchronize, cuCtxSynchronize, 2000, 0) \
    X(cuStreamSynchronize, cuStreamSynchronize, 2000, 0) \
    X(cuStreamSynchronize_ptsz, cuStreamSynchronize, 7000, PER_THREAD) \
    X(cuEventCreate, cuEventCreate, 2000, 0) \
    X(cuEventSynchronize, cuEventSynchronize, 2000, 0) \
    X(cuDevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, 7000, FOR_LEAN) \
    X(cuCtxCreate_v2, cuCtxCreate, 3020, FOR_LEAN | FOR_WAITS) \
    X(cuCtxCreate_v3, cuCtxCreate, 11040, FOR_LEAN | FOR_WAITS) \
    X(cuCtxCreate_v4, cuCtxCreate, 12050, FOR_LEAN | FOR_WAITS) \
    X(cuCtxDetach, cuCtxDetach, 2000, FOR_LEAN) \
    X(cuCtxSetLimit, cuCtxSetLimit, 3010, FOR_LEAN) \
    X(cuGetErrorString, cuGetErrorString, 6000, FOR_LEAN) \
    X(cuLibraryLoadData, cuLibraryLoadData, 12000, FOR_LEAN) \
    X(cuLibraryLoadFromFile, cuLibraryLoadFromFile, 12000, FOR_LEAN) \
    X(cuModuleLoad, cuModuleLoad, 2000, FOR_LEAN) \
    X(cuModuleLoadData, cuModuleLoadData, 2000, FOR_LEAN) \
    X(cuModuleLoadDataEx, cuModuleLoadDataEx, 2010, FOR_LEAN) \
    X(cuModuleLoadFatBinary, cuModuleLoadFatBinary, 2000, FOR_LEAN)
/* clang-format on */

#endif
