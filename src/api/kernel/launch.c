/* Kernel launches. The driver takes 32 bits of the shared size, which is all that the vendor's
   runtime passes on too. */
#include "api/kernel/nvcc_hooks.h"
#include "api/variants.h"
#include "convert/launch_config.h"
#include "kernels/kernel_rules.h"

DEFINE_WITH_PTSZ(cudaLaunchKernel, cudaLaunchKernel_ptsz, (const void *, entry), (dim3, grid),
                 (dim3, block), (void **, arguments), (size_t, shared_bytes),
                 (cudaStream_t, stream)) {
    CUfunction function = NULL;
    CHECK(enter_context());
    CHECK(function_to_launch(entry, grid, block, &function));
    return finish(driver.cuLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                        (unsigned)shared_bytes, stream, arguments, NULL));
}

/* `kernel` is the stub's address if __cudaGetKernel failed, so each launch tries again. */
DEFINE_WITH_PTSZ(__cudaLaunchKernel, __cudaLaunchKernel_ptsz, (cudaKernel_t, kernel), (dim3, grid),
                 (dim3, block), (void **, arguments), (size_t, shared_bytes),
                 (cudaStream_t, stream)) {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

DEFINE_WITH_PTSZ(cudaLaunchCooperativeKernel, cudaLaunchCooperativeKernel_ptsz,
                 (const void *, entry), (dim3, grid), (dim3, block), (void **, arguments),
                 (size_t, shared_bytes), (cudaStream_t, stream)) {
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
    CUlaunchConfig launch;
    CHECK(enter_context());
    /* A bad kernel is reported before a missing configuration. */
    const dim3 one = {1, 1, 1};
    CHECK(function_to_launch(entry, config ? config->gridDim : one, config ? config->blockDim : one,
                             &function));
    CHECK(to_driver_launch(config, &launch));
    return finish(driver.cuLaunchKernelEx(&launch, function, arguments, NULL));
}

/* Not a plain twin, because the stream is inside the configuration. */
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
