/* Limits and preferences of the current context. */
#include "api/entry.h"

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
    LOGGED(cudaDeviceGetLimit, value, limit);
    CHECK(enter_context());
    return finish(driver.cuCtxGetLimit(value, (CUlimit)limit));
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    LOGGED(cudaDeviceSetLimit, limit, value);
    CHECK(enter_context());
    return finish(driver.cuCtxSetLimit((CUlimit)limit, value));
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config) {
    LOGGED(cudaDeviceGetCacheConfig, config);
    CHECK(enter_context());
    return finish(driver.cuCtxGetCacheConfig((CUfunc_cache *)config));
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config) {
    LOGGED(cudaDeviceSetCacheConfig, config);
    CHECK(enter_context());
    return finish(driver.cuCtxSetCacheConfig((CUfunc_cache)config));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    LOGGED(cudaDeviceGetStreamPriorityRange, least, greatest);
    CHECK(enter_context());
    return finish(driver.cuCtxGetStreamPriorityRange(least, greatest));
}

cudaError_t cudaCtxResetPersistingL2Cache(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaCtxResetPersistingL2Cache);
    CHECK(runtime_init());
    return finish(driver.cuCtxResetPersistingL2Cache());
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config) {
    LOGGED(cudaDeviceGetSharedMemConfig, config);
    CHECK(enter_context());
    return finish(driver.cuCtxGetSharedMemConfig((CUsharedconfig *)config));
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config) {
    LOGGED(cudaDeviceSetSharedMemConfig, config);
    CHECK(enter_context());
    return finish(driver.cuCtxSetSharedMemConfig((CUsharedconfig)config));
}

cudaError_t cudaDeviceFlushGPUDirectRDMAWrites(enum cudaFlushGPUDirectRDMAWritesTarget target,
                                               enum cudaFlushGPUDirectRDMAWritesScope scope) {
    LOGGED(cudaDeviceFlushGPUDirectRDMAWrites, target, scope);
    CHECK(enter_context());
    return finish(driver.cuFlushGPUDirectRDMAWrites((CUflushGPUDirectRDMAWritesTarget)target,
                                                    (CUflushGPUDirectRDMAWritesScope)scope));
}
