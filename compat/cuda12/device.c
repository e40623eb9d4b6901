/* The deprecated device calls. */
#include "runtime/api/forward.h"

/* Unlike cudaDeviceReset, it also unbinds the context that it destroys. */
cudaError_t cudaThreadExit(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaThreadExit);
    ContextId id = 0;
    CHECK(cudaDeviceReset());
    return lacks_context(driver.cuCtxGetId(NULL, &id)) ? finish(driver.cuCtxSetCurrent(NULL))
                                                       : cudaSuccess;
}

cudaError_t cudaThreadSynchronize(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaThreadSynchronize);
    return cudaDeviceSynchronize();
}

SYNONYM(cudaThreadGetLimit, cudaDeviceGetLimit, (size_t *, value), (enum cudaLimit, limit))

SYNONYM(cudaThreadSetLimit, cudaDeviceSetLimit, (enum cudaLimit, limit), (size_t, value))

SYNONYM(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig, (enum cudaFuncCache *, config))

SYNONYM(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig, (enum cudaFuncCache, config))

/* These convert a double for a device without double precision. CUDA 12 supports no such device. */
cudaError_t cudaSetDoubleForDevice(double *number) {
    LOGGED(cudaSetDoubleForDevice, number);
    (void)number;
    return finish(runtime_init());
}

SYNONYM(cudaSetDoubleForHost, cudaSetDoubleForDevice, (double *, number))

/* The plain name fills the shorter struct of CUDA 11. */
#undef cudaGetDeviceProperties
__typeof__(cudaGetDeviceProperties_v2) cudaGetDeviceProperties;
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    LOGGED(cudaGetDeviceProperties, properties, device);
    struct cudaDeviceProp all;
    CHECK(cudaGetDeviceProperties_v2(properties ? &all : NULL, device));
    if (properties)
        memcpy(properties, &all, offsetof(struct cudaDeviceProp, hostRegisterSupported));
    return cudaSuccess;
}
