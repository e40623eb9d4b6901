/* Kernel launches. Like NVIDIA's runtime, they pass on only 32 bits of the shared memory size. */
#include "runtime/api/kernel/nvcc_hooks.h"
#include "runtime/api/variants.h"
#include "runtime/convert/launch_config.h"
#include "runtime/kernels/kernel_rules.h"

#define LAUNCH_PARAMETERS                                                      \
    (dim3, grid), (dim3, block), (void **, arguments), (size_t, shared_bytes), \
        (cudaStream_t, stream)

/* The shapes come by address, because even an inline function would copy them. */
static inline cudaError_t launch(const void *entry, const dim3 *grid, const dim3 *block,
                                 void **arguments, size_t shared_bytes, cudaStream_t stream) {
    CUfunction function = NULL;
    CHECK(enter_context());
    CHECK(function_to_launch(entry, *grid, *block, &function));
    return finish(driver.cuLaunchKernel(function, grid->x, grid->y, grid->z, block->x, block->y,
                                        block->z, (unsigned)shared_bytes, stream, arguments, NULL));
}

cudaError_t cudaLaunchKernel(const void *entry, DECLARATIONS(LAUNCH_PARAMETERS)) {
    LOGGED(cudaLaunchKernel, entry, grid, block, arguments, shared_bytes, stream);
    return launch(entry, &grid, &block, arguments, shared_bytes, stream);
}

DEFINE_PTSZ(cudaLaunchKernel, cudaLaunchKernel_ptsz, (const void *, entry), LAUNCH_PARAMETERS)

/* `kernel` is the stub's address if __cudaGetKernel failed, so each launch tries again. */
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, DECLARATIONS(LAUNCH_PARAMETERS)) {
    LOGGED(__cudaLaunchKernel, kernel, grid, block, arguments, shared_bytes, stream);
    return launch(kernel, &grid, &block, arguments, shared_bytes, stream);
}

DEFINE_PTSZ(__cudaLaunchKernel, __cudaLaunchKernel_ptsz, (cudaKernel_t, kernel), LAUNCH_PARAMETERS)

DEFINE_WITH_PTSZ(cudaLaunchCooperativeKernel, cudaLaunchCooperativeKernel_ptsz,
                 (const void *, entry), LAUNCH_PARAMETERS) {
    CUfunction function = NULL;
    CHECK(enter_context());
    CHECK(function_to_launch(entry, grid, block, &function));
    return finish(driver.cuLaunchCooperativeKernel(function, grid.x, grid.y, grid.z, block.x,
                                                   block.y, block.z, (unsigned)shared_bytes, stream,
                                                   arguments));
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *entry,
                                void **arguments) {
    LOGGED(cudaLaunchKernelExC, config, entry, arguments);
    CUfunction function = NULL;
    CUlaunchConfig converted;
    CHECK(enter_context());
    /* A bad kernel is reported before a missing configuration. */
    const dim3 one = {1, 1, 1};
    CHECK(function_to_launch(entry, config ? config->gridDim : one, config ? config->blockDim : one,
                             &function));
    CHECK(to_driver_launch(config, &converted));
    return finish(driver.cuLaunchKernelEx(&converted, function, arguments, NULL));
}

/* Written by hand, because the stream is inside the configuration. */
__typeof__(cudaLaunchKernelExC) cudaLaunchKernelExC_ptsz;
cudaError_t cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t *config, const void *entry,
                                     void **arguments) {
    LOGGED_AS(cudaLaunchKernelExC, cudaLaunchKernelExC_ptsz, config, entry, arguments);
    if (!config)
        return cudaLaunchKernelExC(config, entry, arguments);
    cudaLaunchConfig_t own = *config;
    own.stream = per_thread(own.stream);
    return cudaLaunchKernelExC(&own, entry, arguments);
}
