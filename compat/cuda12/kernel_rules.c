#include "runtime/kernels/kernel_rules.h"
#include "runtime/api/entry.h"

Status enter_for_code(void) {
    return enter_context();
}

Status look_up_for_stub(CUkernel *kernel, const void *stub) {
    if (!stub)
        return cudaErrorInvalidDeviceFunction;
    return kernel ? cudaSuccess : cudaErrorInvalidValue;
}

/* With eager loading, a kernel that has no code for the device is treated as unregistered. */
static Status unless_left_out(Status search, Status unregistered) {
    CUmoduleLoadingMode mode = CU_MODULE_LAZY_LOADING;
    if (search == CUDA_ERROR_NO_BINARY_FOR_GPU)
        driver.cuModuleGetLoadingMode(&mode);
    return mode == CU_MODULE_EAGER_LOADING ? unregistered : search;
}

Status variable_result(Status search) {
    return unless_left_out(search, cudaErrorInvalidSymbol);
}

Status function_to_describe(const void *entry, CUfunction *function) {
    return unless_left_out(function_for_entry(entry, function), cudaErrorInvalidResourceHandle);
}

Status function_for_occupancy(const void *entry, CUfunction *function) {
    return function_to_describe(entry, function);
}

static bool fits(dim3 shape, const int most[3]) {
    return shape.x - 1 < (unsigned)most[0] && shape.y - 1 < (unsigned)most[1] &&
           shape.z - 1 < (unsigned)most[2];
}

/* An invalid launch shape is rejected before the driver sees it. So it does not invalidate a
   capture, and is reported even after a kernel fault. */
Status function_to_launch(const void *entry, dim3 grid, dim3 block, CUfunction *function) {
    int device = 0;
    const Status status = function_to_describe(entry, function);
    if (status == cudaErrorInvalidDeviceFunction || status == cudaErrorInvalidResourceHandle ||
        status == cudaErrorNoKernelImageForDevice)
        return status;
    TRY(context_device(&device));
    const struct cudaDeviceProp *limits = &runtime.devices[device].properties;
    const bool possible = fits(grid, limits->maxGridSize) && fits(block, limits->maxThreadsDim) &&
                          block.x * block.y * block.z <= (unsigned)limits->maxThreadsPerBlock;
    return possible ? status : cudaErrorInvalidConfiguration;
}

/* The older attribute setters do not accept a kernel handle in place of a stub. */
Status function_to_configure(const void *entry, CUfunction *function) {
    CUkernel kernel = NULL;
    TRY(kernel_for_stub(entry, &kernel));
    return driver.cuKernelGetFunction(function, kernel);
}

/* An attribute lasts as long as the context. */
Status set_kernel_attribute(const void *entry, CUfunction_attribute attribute, int value) {
    CUfunction function = NULL;
    TRY(function_to_describe(entry, &function));
    /* This driver function crashes on a negative number. */
    if ((unsigned)attribute > CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE)
        return cudaErrorInvalidValue;
    return driver.cuFuncSetAttribute_v9000(function, attribute, value);
}

Status set_kernel_cache_config(const void *entry, CUfunc_cache config) {
    CUfunction function = NULL;
    TRY(function_to_configure(entry, &function));
    return driver.cuFuncSetCacheConfig_v3000(function, config);
}
