/* Occupancy: how many of a kernel's blocks fit on the device at once. */
#include "runtime/api/entry.h"
#include "runtime/convert/launch_config.h"
#include "runtime/kernels/kernel_rules.h"

static Status enter_with_function(const void *entry, CUfunction *function) {
    TRY(enter_context());
    return function_for_occupancy(entry, function);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *entry,
                                                                   int block_size,
                                                                   size_t shared_bytes,
                                                                   unsigned int flags) {
    LOGGED(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, blocks, entry, block_size,
           shared_bytes, flags);
    CUfunction function = NULL;
    CHECK(enter_with_function(entry, &function));
    return finish(driver.cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks, function, block_size, shared_bytes, flags));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *entry,
                                                          int block_size, size_t shared_bytes) {
    LOGGED(cudaOccupancyMaxActiveBlocksPerMultiprocessor, blocks, entry, block_size, shared_bytes);
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks, entry, block_size, shared_bytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, const void *entry,
                                                      int blocks, int block_size) {
    LOGGED(cudaOccupancyAvailableDynamicSMemPerBlock, shared_bytes, entry, blocks, block_size);
    CUfunction function = NULL;
    CHECK(enter_with_function(entry, &function));
    return finish(
        driver.cuOccupancyAvailableDynamicSMemPerBlock(shared_bytes, function, blocks, block_size));
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, const void *entry,
                                                 const cudaLaunchConfig_t *config) {
    LOGGED(cudaOccupancyMaxPotentialClusterSize, size, entry, config);
    CUfunction function = NULL;
    CUlaunchConfig launch;
    CHECK(enter_with_function(entry, &function));
    CHECK(to_driver_launch(config, &launch));
    return finish(driver.cuOccupancyMaxPotentialClusterSize(size, function, &launch));
}

cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *entry,
                                           const cudaLaunchConfig_t *config) {
    LOGGED(cudaOccupancyMaxActiveClusters, clusters, entry, config);
    CUfunction function = NULL;
    CUlaunchConfig launch;
    CHECK(enter_with_function(entry, &function));
    CHECK(to_driver_launch(config, &launch));
    return finish(driver.cuOccupancyMaxActiveClusters(clusters, function, &launch));
}
