/* How a program's name for a kernel, a stub or a handle, reaches the driver. CUDA 13 works with
   kernels, which belong to no context, and 12 with their functions in the current one, so each
   major defines these. All but the first two need a context. */
#ifndef KERNELS_KERNEL_RULES_H
#define KERNELS_KERNEL_RULES_H

#include "driver/driver.h"

/* The first step of a question about loaded code. */
Status enter_for_code(void);
/* The rest of __cudaGetKernel, whose answer is the stub's address so far. */
Status look_up_for_stub(CUkernel *kernel, const void *stub);

Status function_to_launch(const void *entry, dim3 grid, dim3 block, CUfunction *function);
Status function_for_occupancy(const void *entry, CUfunction *function);
Status function_to_describe(const void *entry, CUfunction *function);
Status function_to_configure(const void *entry, CUfunction *function);
Status set_kernel_attribute(const void *entry, CUfunction_attribute attribute, int value);
Status set_kernel_cache_config(const void *entry, CUfunc_cache config);
/* What becomes of a failure to find a variable. */
Status variable_result(Status search);

#endif
