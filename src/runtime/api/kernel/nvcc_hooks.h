/* The functions that nvcc's generated host code calls. Programs do not call these themselves. */
#ifndef KERNEL_NVCC_HOOKS_H
#define KERNEL_NVCC_HOOKS_H

#include "cuda_runtime_compat.h"

void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **fatbin);
void __cudaUnregisterFatBinary(void **fatbin);
void __cudaRegisterFunction(void **fatbin, const char *stub, char *device_name, const char *name,
                            int thread_limit, uint3 *thread, uint3 *block_index, dim3 *block,
                            dim3 *grid, int *warp_size);
void __cudaRegisterVar(void **fatbin, char *shadow, char *device_name, const char *name,
                       int external, size_t size, int constant, int global);
void __cudaRegisterManagedVar(void **fatbin, void **slot, char *device_name, const char *name,
                              int external, size_t size, int constant, int global);
char __cudaInitModule(void **fatbin);

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void *stream);
cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *stub);
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream);

#endif
