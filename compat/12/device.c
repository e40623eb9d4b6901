/* Old names for calls about a device. */
#include "api/entry.h"

/* Unlike cudaDeviceReset, it also unbinds the context that it ends. */
cudaError_t cudaThreadExit(void) {
    ContextId id = 0;
    CHECK(cudaDeviceReset());
    return lacks_context(driver.cuCtxGetId(NULL, &id)) ? finish(driver.cuCtxSetCurrent(NULL))
                                                       : cudaSuccess;
}

cudaError_t cudaThreadSynchronize(void) {
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit) {
    return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value) {
    return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *config) {
    return cudaDeviceGetCacheConfig(config);
}

cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config) {
    return cudaDeviceSetCacheConfig(config);
}

/* These narrow a double for a device that has none. Every device that CUDA 12 runs on has them. */
cudaError_t cudaSetDoubleForDevice(double *number) {
    (void)number;
    return finish(runtime_init());
}

cudaError_t cudaSetDoubleForHost(double *number) {
    return cudaSetDoubleForDevice(number);
}

/* The plain name fills the shorter struct of CUDA 11. */
#undef cudaGetDeviceProperties
__typeof__(cudaGetDeviceProperties_v2) cudaGetDeviceProperties;
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    struct cudaDeviceProp all;
    CHECK(cudaGetDeviceProperties_v2(properties ? &all : NULL, device));
    if (properties)
        memcpy(properties, &all, offsetof(struct cudaDeviceProp, hostRegisterSupported));
    return cudaSuccess;
}
