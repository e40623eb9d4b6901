/* Converts a launch configuration to the driver's. Inline, because launches are hot calls. */
#ifndef CONVERT_LAUNCH_CONFIG_H
#define CONVERT_LAUNCH_CONFIG_H

#include "driver/driver.h"

static inline Status to_driver_launch(const cudaLaunchConfig_t *config, CUlaunchConfig *launch) {
    if (!config)
        return cudaErrorInvalidValue;
    *launch = (CUlaunchConfig){
        .gridDimX = config->gridDim.x,
        .gridDimY = config->gridDim.y,
        .gridDimZ = config->gridDim.z,
        .blockDimX = config->blockDim.x,
        .blockDimY = config->blockDim.y,
        .blockDimZ = config->blockDim.z,
        .sharedMemBytes = (unsigned)config->dynamicSmemBytes,
        .hStream = config->stream,
        .attrs = (CUlaunchAttribute *)config->attrs,
        .numAttrs = config->numAttrs,
    };
    return cudaSuccess;
}

#endif
