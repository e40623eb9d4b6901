/* Converts a program's reference to a kernel (a host stub or a handle) for the driver. Each major
   version implements these: CUDA 13 uses the context-independent CUkernel, and CUDA 12 the current
   context's CUfunction. All but the first two need a current context. */
#ifndef KERNELS_KERNEL_RULES_H
#define KERNELS_KERNEL_RULES_H

#include "driver/driver.h"

/* Begins a query about loaded code: initialises the runtime and, in CUDA 12, binds a context. */
Status enter_for_code(void);
/* The version-specific part of __cudaGetKernel. On entry `*kernel` holds the stub's address. */
Status look_up_for_stub(CUkernel *kernel, const void *stub);

Status function_to_launch(const void *entry, dim3 grid, dim3 block, CUfunction *function);
Status function_for_occupancy(const void *entry, CUfunction *function);
Status function_to_describe(const void *entry, CUfunction *function);
Status function_to_configure(const void *entry, CUfunction *function);
Status set_kernel_attribute(const void *entry, CUfunction_attribute attribute, int value);
Status set_kernel_cache_config(const void *entry, CUfunc_cache config);
/* Maps the status of a variable lookup to the error that this major version reports. */
Status variable_result(Status search);

#endif
