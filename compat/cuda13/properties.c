/* The device properties that CUDA 13 added. It dropped those that can change. */
#include "runtime/device_properties.h"

static const AttributeField FIXED[] = {
    PROPERTY(deviceNumaConfig, NUMA_CONFIG),
    PROPERTY(deviceNumaId, NUMA_ID),
    PROPERTY(mpsEnabled, MPS_ENABLED),
    PROPERTY(hostNumaId, HOST_NUMA_ID),
    PROPERTY(gpuPciDeviceID, GPU_PCI_DEVICE_ID),
    PROPERTY(gpuPciSubsystemID, GPU_PCI_SUBSYSTEM_ID),
    PROPERTY(hostNumaMultinodeIpcSupported, HOST_NUMA_MULTINODE_IPC_SUPPORTED),
};

Status read_major_properties(CUdevice device, struct cudaDeviceProp *properties) {
    return read_property_fields(device, properties, FIXED, sizeof FIXED / sizeof *FIXED);
}

Status read_changing_properties(CUdevice device, struct cudaDeviceProp *properties) {
    (void)device, (void)properties;
    return cudaSuccess;
}
