// Exports of CUDA 12 that its header hides behind macros. Only bindings by name reach them.
#pragma once

#include <cuda_runtime_api.h>

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define TWIN_NAMED(name) __asm__(name "_ptsz")
#else
#define TWIN_NAMED(name) __asm__(name)
#endif

cudaError_t oldest_properties(cudaDeviceProp *properties,
                              int device) __asm__("cudaGetDeviceProperties");
cudaError_t oldest_capture_info(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                unsigned long long *id) TWIN_NAMED("cudaStreamGetCaptureInfo");
cudaError_t oldest_signal(const cudaExternalSemaphore_t *semaphores,
                          const cudaExternalSemaphoreSignalParams_v1 *parameters, unsigned count,
                          cudaStream_t stream) TWIN_NAMED("cudaSignalExternalSemaphoresAsync");
cudaError_t oldest_wait(const cudaExternalSemaphore_t *semaphores,
                        const cudaExternalSemaphoreWaitParams_v1 *parameters, unsigned count,
                        cudaStream_t stream) TWIN_NAMED("cudaWaitExternalSemaphoresAsync");
