/* Hands registered fatbins to the driver, which then loads them into each context. */
#ifndef KERNELS_LOADER_H
#define KERNELS_LOADER_H

#include "runtime/kernels/registry.h"

/* Fails with cudaErrorInvalidDeviceFunction, writing nothing, unless the stub is registered. */
Status kernel_for_stub(const void *stub, CUkernel *kernel);
/* Treats anything but a registered stub as a driver handle, and leaves the driver to validate
   it. */
Status kernel_for_entry(const void *entry, CUkernel *kernel);
/* Like kernel_for_entry, but returns the kernel's CUfunction in the current context. */
Status function_for_entry(const void *entry, CUfunction *function);
/* Returns NULL for a kernel that the program loaded itself. */
const void *stub_for_kernel(CUkernel kernel);
/* Finds a variable in the current context. */
Status locate_variable(const void *symbol, CUdeviceptr *address, size_t *size);

/* Also sets the host-side pointers to the fatbin's managed variables. */
Status load_fatbin(Fatbin *fatbin);

void consider_new_fatbins(void);

/* Loads the fatbins that cannot wait for first use: all of them under eager loading, otherwise
   those with managed variables. */
static inline void preload_fatbins(void) {
    if (atomic_load_explicit(&new_fatbins, memory_order_acquire))
        consider_new_fatbins();
}

#endif
