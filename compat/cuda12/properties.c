/* The device properties that CUDA 13 dropped. */
#include "runtime/device_properties.h"

static const AttributeField FIXED[] = {
    PROPERTY(deviceOverlap, GPU_OVERLAP),
    PROPERTY(maxTexture1DLinear, MAXIMUM_TEXTURE1D_LINEAR_WIDTH),
    PROPERTY(cooperativeMultiDeviceLaunch, COOPERATIVE_MULTI_DEVICE_LAUNCH),
};

static const AttributeField CHANGING[] = {
    PROPERTY(clockRate, CLOCK_RATE),
    PROPERTY(kernelExecTimeoutEnabled, KERNEL_EXEC_TIMEOUT),
    PROPERTY(computeMode, COMPUTE_MODE),
    PROPERTY(memoryClockRate, MEMORY_CLOCK_RATE),
    PROPERTY(singleToDoublePrecisionPerfRatio, SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO),
};

Status read_major_properties(CUdevice device, struct cudaDeviceProp *properties) {
    return read_property_fields(device, properties, FIXED, sizeof FIXED / sizeof *FIXED);
}

Status read_changing_properties(CUdevice device, struct cudaDeviceProp *properties) {
    return read_property_fields(device, properties, CHANGING, sizeof CHANGING / sizeof *CHANGING);
}
