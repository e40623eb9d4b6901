/* What cuLaunchKernel and cuLaunchCooperativeKernel both take, for functions that wrap them. */
#ifndef DRIVER_LAUNCH_SIGNATURE_H
#define DRIVER_LAUNCH_SIGNATURE_H

#define KERNEL_PARAMETERS                                                                      \
    CUfunction kernel, unsigned x, unsigned y, unsigned z, unsigned block_x, unsigned block_y, \
        unsigned block_z, unsigned shared, CUstream stream, void **arguments
#define KERNEL_ARGUMENTS kernel, x, y, z, block_x, block_y, block_z, shared, stream, arguments

#endif
