#include "runtime/kernels/kernel_rules.h"
#include "runtime/api/entry.h"

Status enter_for_code(void) {
    return runtime_init();
}

Status look_up_for_stub(CUkernel *kernel, const void *stub) {
    return cudaGetKernel(kernel, stub);
}

Status variable_result(Status search) {
    return search;
}

/* The driver takes a CUkernel in place of a CUfunction here, and validates the launch shape. */
Status function_to_launch(const void *entry, dim3 grid, dim3 block, CUfunction *function) {
    (void)grid, (void)block;
    return kernel_for_entry(entry, (CUkernel *)function);
}

Status function_for_occupancy(const void *entry, CUfunction *function) {
    return kernel_for_entry(entry, (CUkernel *)function);
}

Status function_to_describe(const void *entry, CUfunction *function) {
    return function_for_entry(entry, function);
}

Status function_to_configure(const void *entry, CUfunction *function) {
    return function_for_entry(entry, function);
}

/* An attribute belongs to the kernel and the device, so it outlives contexts and resets. */
static Status kernel_on_device(const void *entry, CUkernel *kernel, int *device) {
    CUfunction function = NULL;
    TRY(function_for_entry(entry, &function));
    TRY(kernel_for_entry(entry, kernel));
    return context_device(device);
}

Status set_kernel_attribute(const void *entry, CUfunction_attribute attribute, int value) {
    CUkernel kernel = NULL;
    int device = 0;
    TRY(kernel_on_device(entry, &kernel, &device));
    return driver.cuKernelSetAttribute(attribute, value, kernel, device);
}

Status set_kernel_cache_config(const void *entry, CUfunc_cache config) {
    CUkernel kernel = NULL;
    int device = 0;
    TRY(kernel_on_device(entry, &kernel, &device));
    return driver.cuKernelSetCacheConfig(kernel, config, device);
}
