// Overloads that take typed kernel pointers, and the occupancy helpers that choose a block size.
#ifndef CUDART_LITE_SHIM_KERNEL_OVERLOADS_H
#define CUDART_LITE_SHIM_KERNEL_OVERLOADS_H

#include <cuda_runtime_compat.h>
#include <utility>

template <class T>
cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes = 0, cudaStream_t stream = 0) {
    return cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}

template <class T>
cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes = 0, cudaStream_t stream = 0) {
    return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared_bytes,
                                       stream);
}

template <class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, cudaKernel_t kernel,
                               Arguments &&...arguments) {
    void *addresses[] = {(void *)&arguments..., nullptr};
    return cudaLaunchKernelExC(config, kernel, addresses);
}

// The arguments are first converted to the kernel's own parameter types.
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments &&...arguments) {
    const auto launch = [&](Parameters... converted) {
        return cudaLaunchKernelEx(config, (cudaKernel_t)kernel, converted...);
    };
    return launch(std::forward<Arguments>(arguments)...);
}

template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int block_size,
                                                          size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, block_size,
                                                         shared_bytes);
}

template <class T>
cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel, int block_size,
                                                       size_t shared_bytes, unsigned flags) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                  block_size, shared_bytes, flags);
}

template <class T>
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, T *kernel, int blocks,
                                                      int block_size) {
    return cudaOccupancyAvailableDynamicSMemPerBlock(shared_bytes, (const void *)kernel, blocks,
                                                     block_size);
}

template <class T>
cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, T *kernel,
                                                 const cudaLaunchConfig_t *config) {
    return cudaOccupancyMaxPotentialClusterSize(size, (const void *)kernel, config);
}

template <class T>
cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, T *kernel,
                                           const cudaLaunchConfig_t *config) {
    return cudaOccupancyMaxActiveClusters(clusters, (const void *)kernel, config);
}

// Finds the largest block size with maximum occupancy, and a grid size that fills the device.
template <class SharedBytes, class T>
cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *grid_size, int *block_size, T kernel,
                                                        SharedBytes shared_bytes, int limit = 0,
                                                        unsigned flags = 0) {
    int device = 0;
    cudaDeviceProp properties;
    cudaFuncAttributes attributes;
    cudaError_t result = grid_size && block_size ? cudaGetDevice(&device) : cudaErrorInvalidValue;
    if (result == cudaSuccess)
        result = cudaGetDeviceProperties(&properties, device);
    if (result == cudaSuccess)
        result = cudaFuncGetAttributes(&attributes, (const void *)kernel);
    if (result != cudaSuccess)
        return result;
    if (limit <= 0 || limit > attributes.maxThreadsPerBlock)
        limit = attributes.maxThreadsPerBlock;
    int best_blocks = 0;
    int best_size = 0;
    for (int size = limit; size > 0;
         size = (size - 1) / properties.warpSize * properties.warpSize) {
        int blocks = 0;
        result = cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            &blocks, (const void *)kernel, size, shared_bytes(size), flags);
        if (result != cudaSuccess)
            return result;
        if (blocks * size > best_blocks * best_size) {
            best_blocks = blocks;
            best_size = size;
        }
    }
    *grid_size = best_blocks * properties.multiProcessorCount;
    *block_size = best_size;
    return cudaSuccess;
}

template <class SharedBytes, class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid_size, int *block_size,
                                                           T kernel, SharedBytes shared_bytes,
                                                           int limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid_size, block_size, kernel,
                                                                   shared_bytes, limit);
}

template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size, T kernel,
                                                        size_t shared_bytes = 0, int limit = 0,
                                                        unsigned flags = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
        grid_size, block_size, kernel, [=](int) { return shared_bytes; }, limit, flags);
}

template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, T kernel,
                                               size_t shared_bytes = 0, int limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeWithFlags(grid_size, block_size, kernel, shared_bytes,
                                                       limit);
}

#endif
