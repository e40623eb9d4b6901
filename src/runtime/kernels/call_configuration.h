/* Passes the <<<...>>> launch configuration to the kernel's stub. Each thread has a stack of them,
   because evaluating one launch's arguments can launch other kernels. */
#ifndef KERNELS_CALL_CONFIGURATION_H
#define KERNELS_CALL_CONFIGURATION_H

#include "driver/driver.h"

typedef struct {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
} CallConfiguration;

Status push_call_configuration(const CallConfiguration *configuration);
Status pop_call_configuration(CallConfiguration *configuration);

#endif
