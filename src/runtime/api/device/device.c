/* The device calls that programs make in inner loops. */
#include "runtime/api/forward.h"

cudaError_t cudaGetDeviceCount(int *count) {
    LOGGED(cudaGetDeviceCount, count);
    CHECK(runtime_init());
    REQUIRE(count);
    *count = runtime.device_count;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    LOGGED(cudaGetDevice, device);
    CHECK(runtime_init());
    REQUIRE(device);
    return finish(context_device(device));
}

cudaError_t cudaSetDevice(int device) {
    LOGGED(cudaSetDevice, device);
    CHECK(runtime_init());
    CHECK(context_select(device));
    preload_fatbins();
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaDeviceSynchronize);
    CHECK(enter_context());
    return finish(driver.cuCtxSynchronize());
}

FORWARD(cudaDeviceGetAttribute, NEEDS_DRIVER, cuDeviceGetAttribute, (int *, value),
        (enum cudaDeviceAttr, attribute, CUdevice_attribute), (int, device))
