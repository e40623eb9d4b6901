/* Limits and preferences of the current context. */
#include "runtime/api/forward.h"

FORWARD(cudaDeviceGetLimit, NEEDS_CONTEXT, cuCtxGetLimit, (size_t *, value),
        (enum cudaLimit, limit, CUlimit))

FORWARD(cudaDeviceSetLimit, NEEDS_CONTEXT, cuCtxSetLimit, (enum cudaLimit, limit, CUlimit),
        (size_t, value))

FORWARD(cudaDeviceGetCacheConfig, NEEDS_CONTEXT, cuCtxGetCacheConfig,
        (enum cudaFuncCache *, config, CUfunc_cache *))

FORWARD(cudaDeviceSetCacheConfig, NEEDS_CONTEXT, cuCtxSetCacheConfig,
        (enum cudaFuncCache, config, CUfunc_cache))

FORWARD(cudaDeviceGetStreamPriorityRange, NEEDS_CONTEXT, cuCtxGetStreamPriorityRange,
        (int *, least), (int *, greatest))

cudaError_t cudaCtxResetPersistingL2Cache(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaCtxResetPersistingL2Cache);
    CHECK(runtime_init());
    return finish(driver.cuCtxResetPersistingL2Cache());
}

FORWARD(cudaDeviceGetSharedMemConfig, NEEDS_CONTEXT, cuCtxGetSharedMemConfig,
        (enum cudaSharedMemConfig *, config, CUsharedconfig *))

FORWARD(cudaDeviceSetSharedMemConfig, NEEDS_CONTEXT, cuCtxSetSharedMemConfig,
        (enum cudaSharedMemConfig, config, CUsharedconfig))

FORWARD(cudaDeviceFlushGPUDirectRDMAWrites, NEEDS_CONTEXT, cuFlushGPUDirectRDMAWrites,
        (enum cudaFlushGPUDirectRDMAWritesTarget, target, CUflushGPUDirectRDMAWritesTarget),
        (enum cudaFlushGPUDirectRDMAWritesScope, scope, CUflushGPUDirectRDMAWritesScope))
