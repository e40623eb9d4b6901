/* Hands registered fatbins to the driver, which then loads them into each context. */
#ifndef KERNELS_LOADER_H
#define KERNELS_LOADER_H

#include "kernels/registry.h"

/* Fails with cudaErrorInvalidDeviceFunction, writing nothing, unless the stub is registered. */
Status kernel_for_stub(const void *stub, CUkernel *kernel);
/* Takes whatever is not a registered stub for a driver handle, which the driver will judge. */
Status kernel_for_entry(const void *entry, CUkernel *kernel);
/* The same, loaded into the current context. */
Status function_for_entry(const void *entry, CUfunction *function);
/* Gives null for a kernel that the program loaded itself. */
const void *stub_for_kernel(CUkernel kernel);
/* Finds a variable in the current context. */
Status locate_variable(const void *symbol, CUdeviceptr *address, size_t *size);

/* Also fills the slots of its managed variables. */
Status load_fatbin(Fatbin *fatbin);

void consider_new_fatbins(void);

/* Loads what may not wait for its first use: everything in eager mode, else managed variables. */
static inline void preload_fatbins(void) {
    if (atomic_load_explicit(&new_fatbins, memory_order_acquire))
        consider_new_fatbins();
}

#endif
