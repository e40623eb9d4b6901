/* Queries about a device. They need no context. */
#include "runtime/api/forward.h"
#include "runtime/device_properties.h"

#include <string.h>

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    LOGGED(cudaGetDeviceProperties, properties, device);
    CHECK(runtime_init());
    REQUIRE(properties);
    CHECK(check_device(device));
    memcpy(properties, &runtime.devices[device].properties,
           offsetof(struct cudaDeviceProp, reserved));
    return finish(read_changing_properties(device, properties));
}

cudaError_t cudaDeviceGetPCIBusId(char *bus_id, int length, int device) {
    LOGGED(cudaDeviceGetPCIBusId, bus_id, length, device);
    CHECK(runtime_init());
    CHECK(check_device(device));
    return finish(driver.cuDeviceGetPCIBusId(bus_id, length, device));
}

FORWARD(cudaDeviceGetByPCIBusId, NEEDS_DRIVER, cuDeviceGetByPCIBusId, (int *, device),
        (const char *, bus_id))

FORWARD(cudaDeviceGetHostAtomicCapabilities, NEEDS_DRIVER, cuDeviceGetHostAtomicCapabilities,
        (unsigned int *, capabilities),
        (const enum cudaAtomicOperation *, operations, const CUatomicOperation *),
        (unsigned int, count), (int, device))

FORWARD(cudaDeviceGetNvSciSyncAttributes, NEEDS_CONTEXT, cuDeviceGetNvSciSyncAttributes,
        (void *, attributes), (int, device), (int, flags))

/* A field left at zero, or at -1 for a version, matches every device. */
static int likeness(const struct cudaDeviceProp *wanted, const struct cudaDeviceProp *device) {
    const bool named =
        wanted->name[0] && strncmp(wanted->name, device->name, sizeof device->name) == 0;
    const bool major = wanted->major != -1 && device->major >= wanted->major;
    const bool minor =
        wanted->minor != -1 && device->major == wanted->major && device->minor >= wanted->minor;
    return named + major + minor +
           (wanted->totalGlobalMem && device->totalGlobalMem >= wanted->totalGlobalMem);
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted) {
    LOGGED(cudaChooseDevice, device, wanted);
    CHECK(runtime_init());
    REQUIRE(device && wanted);
    *device = 0;
    for (int other = 1; other < runtime.device_count; other++)
        if (likeness(wanted, &runtime.devices[other].properties) >
            likeness(wanted, &runtime.devices[*device].properties))
            *device = other;
    return cudaSuccess;
}
