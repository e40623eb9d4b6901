/* The driver functions that the front overrides. Every other name goes straight to the driver. */
#ifndef LIBCUDA_OVERRIDE_LIST_H
#define LIBCUDA_OVERRIDE_LIST_H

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
    X(cuMemFree_v2, cuMemFree, 3020, 0) \
    X(cuMemFreeAsync, cuMemFreeAsync, 11020, 0) \
    X(cuMemFreeAsync_ptsz, cuMemFreeAsync, 11020, PER_THREAD) \
    X(cuMemUnmap, cuMemUnmap, 10020, 0) \
    X(cuMemHostRegister_v2, cuMemHostRegister, 6050, 0) \
    X(cuMemHostUnregister, cuMemHostUnregister, 4000, 0) \
    X(cuMemHostAlloc, cuMemHostAlloc, 2020, 0) \
    X(cuMemAllocHost_v2, cuMemAllocHost, 3020, 0) \
    X(cuMemFreeHost, cuMemFreeHost, 2000, 0) \
    X(cuMemAlloc_v2, cuMemAlloc, 3020, 0) \
    X(cuMemAllocPitch_v2, cuMemAllocPitch, 3020, 0) \
    X(cuMemAllocAsync, cuMemAllocAsync, 11020, 0) \
    X(cuMemAllocAsync_ptsz, cuMemAllocAsync, 11020, PER_THREAD) \
    X(cuMemAllocFromPoolAsync, cuMemAllocFromPoolAsync, 11020, 0) \
    X(cuMemAllocFromPoolAsync_ptsz, cuMemAllocFromPoolAsync, 11020, PER_THREAD) \
    X(cuMemCreate, cuMemCreate, 10020, 0) \
    X(cuArrayCreate_v2, cuArrayCreate, 3020, 0) \
    X(cuArray3DCreate_v2, cuArray3DCreate, 3020, 0) \
    X(cuMipmappedArrayCreate, cuMipmappedArrayCreate, 5000, 0) \
    X(cuLaunchKernel, cuLaunchKernel, 4000, 0) \
    X(cuLaunchKernel_ptsz, cuLaunchKernel, 7000, PER_THREAD) \
    X(cuLaunchCooperativeKernel, cuLaunchCooperativeKernel, 9000, 0) \
    X(cuLaunchCooperativeKernel_ptsz, cuLaunchCooperativeKernel, 9000, PER_THREAD) \
    X(cuLaunchKernelEx, cuLaunchKernelEx, 11060, 0) \
    X(cuLaunchKernelEx_ptsz, cuLaunchKernelEx, 11060, PER_THREAD) \
    X(cuKernelGetFunction, cuKernelGetFunction, 12000, 0) \
    X(cuModuleGetFunction, cuModuleGetFunction, 2000, 0) \
    X(cuLibraryGetModule, cuLibraryGetModule, 12000, 0) \
    X(cuLibraryGetGlobal, cuLibraryGetGlobal, 12000, 0) \
    X(cuStreamCreate, cuStreamCreate, 2000, 0) \
    X(cuStreamCreateWithPriority, cuStreamCreateWithPriority, 5050, 0) \
    X(cuGraphInstantiateWithFlags, cuGraphInstantiateWithFlags, 11040, 0) \
    X(cuGraphInstantiateWithParams, cuGraphInstantiateWithParams, 12000, 0) \
    X(cuGraphInstantiateWithParams_ptsz, cuGraphInstantiateWithParams, 12000, PER_THREAD) \
    X(cuMemGetInfo_v2, cuMemGetInfo, 3020, 0) \
    X(cuStreamDestroy_v2, cuStreamDestroy, 4000, 0) \
    X(cuLaunchHostFunc, cuLaunchHostFunc, 10000, 0) \
    X(cuLaunchHostFunc_ptsz, cuLaunchHostFunc, 10000, PER_THREAD) \
    X(cuStreamAddCallback, cuStreamAddCallback, 5000, 0) \
    X(cuStreamAddCallback_ptsz, cuStreamAddCallback, 7000, PER_THREAD) \
    X(cuGraphLaunch, cuGraphLaunch, 10000, 0) \
    X(cuGraphLaunch_ptsz, cuGraphLaunch, 10000, PER_THREAD) \
    X(cuStreamBeginCapture_v2, cuStreamBeginCapture, 10010, 0) \
    X(cuStreamBeginCapture_v2_ptsz, cuStreamBeginCapture, 10010, PER_THREAD) \
    X(cuStreamBeginCaptureToGraph, cuStreamBeginCaptureToGraph, 12030, 0) \
    X(cuStreamBeginCaptureToGraph_ptsz, cuStreamBeginCaptureToGraph, 12030, PER_THREAD) \
    X(cuStreamBeginRecaptureToGraph, cuStreamBeginRecaptureToGraph, 13030, 0) \
    X(cuStreamBeginRecaptureToGraph_ptsz, cuStreamBeginRecaptureToGraph, 13030, PER_THREAD) \
    X(cuStreamWaitEvent, cuStreamWaitEvent, 3020, 0) \
    X(cuStreamWaitEvent_ptsz, cuStreamWaitEvent, 7000, PER_THREAD) \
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
    X(cuDevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, 7000, ONLY_IF_LEAN) \
    X(cuCtxCreate_v2, cuCtxCreate, 3020, ONLY_IF_LEAN) \
    X(cuCtxCreate_v3, cuCtxCreate, 11040, ONLY_IF_LEAN) \
    X(cuCtxCreate_v4, cuCtxCreate, 12050, ONLY_IF_LEAN) \
    X(cuCtxDetach, cuCtxDetach, 2000, ONLY_IF_LEAN) \
    X(cuCtxSetLimit, cuCtxSetLimit, 3010, 0) \
    X(cuGetErrorString, cuGetErrorString, 6000, ONLY_IF_LEAN) \
    X(cuLibraryLoadData, cuLibraryLoadData, 12000, 0) \
    X(cuLibraryLoadFromFile, cuLibraryLoadFromFile, 12000, 0) \
    X(cuModuleLoad, cuModuleLoad, 2000, 0) \
    X(cuModuleLoadData, cuModuleLoadData, 2000, 0) \
    X(cuModuleLoadDataEx, cuModuleLoadDataEx, 2010, 0) \
    X(cuModuleLoadFatBinary, cuModuleLoadFatBinary, 2000, 0)
/* clang-format on */

#endif
