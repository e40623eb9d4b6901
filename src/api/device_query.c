/* Facts about a device, which need no context. */
#include "api/entry.h"

#include <string.h>

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    CHECK(runtime_init());
    REQUIRE(properties);
    CHECK(check_device(device));
    memcpy(properties, &runtime.devices[device].properties,
           offsetof(struct cudaDeviceProp, reserved));
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    CHECK(runtime_init());
    return finish(driver.cuDeviceGetAttribute(value, (CUdevice_attribute)attribute, device));
}

cudaError_t cudaDeviceGetPCIBusId(char *bus_id, int length, int device) {
    CHECK(runtime_init());
    CHECK(check_device(device));
    return finish(driver.cuDeviceGetPCIBusId(bus_id, length, device));
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *bus_id) {
    CHECK(runtime_init());
    return finish(driver.cuDeviceGetByPCIBusId(device, bus_id));
}
