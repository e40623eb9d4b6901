/* Kernel handles and attributes. */
#include "runtime/api/entry.h"
#include "runtime/convert/function_attributes.h"
#include "runtime/kernels/kernel_rules.h"

cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *stub) {
    LOGGED(cudaGetKernel, kernel, stub);
    CHECK(runtime_init());
    REQUIRE(kernel);
    return finish(kernel_for_stub(stub, kernel));
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *stub) {
    LOGGED(cudaGetFuncBySymbol, function, stub);
    CUkernel kernel = NULL;
    CUfunction unwanted = NULL;
    CHECK(enter_context());
    CHECK(kernel_for_stub(stub, &kernel));
    return finish(driver.cuKernelGetFunction(function ? function : &unwanted, kernel));
}

/* This loads the kernel into the context, which programs use to preload it. */
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *entry) {
    LOGGED(cudaFuncGetAttributes, attributes, entry);
    CUfunction function = NULL;
    CHECK(enter_context());
    REQUIRE(attributes);
    CHECK(function_to_describe(entry, &function));
    return finish(read_function_attributes(function, attributes));
}

cudaError_t cudaFuncSetAttribute(const void *entry, enum cudaFuncAttribute attribute, int value) {
    LOGGED(cudaFuncSetAttribute, entry, attribute, value);
    CHECK(enter_context());
    return finish(set_kernel_attribute(entry, to_driver_attribute(attribute), value));
}

cudaError_t cudaFuncSetCacheConfig(const void *entry, enum cudaFuncCache config) {
    LOGGED(cudaFuncSetCacheConfig, entry, config);
    CHECK(enter_context());
    return finish(set_kernel_cache_config(entry, (CUfunc_cache)config));
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, enum cudaFuncAttribute attribute,
                                            int value, int device) {
    LOGGED(cudaKernelSetAttributeForDevice, kernel, attribute, value, device);
    CHECK(runtime_init());
    return finish(
        driver.cuKernelSetAttribute(to_driver_attribute(attribute), value, kernel, device));
}

cudaError_t cudaFuncSetSharedMemConfig(const void *entry, enum cudaSharedMemConfig config) {
    LOGGED(cudaFuncSetSharedMemConfig, entry, config);
    CUfunction function = NULL;
    CHECK(enter_context());
    CHECK(function_to_configure(entry, &function));
    return finish(driver.cuFuncSetSharedMemConfig(function, (CUsharedconfig)config));
}

cudaError_t cudaFuncGetName(const char **name, const void *entry) {
    LOGGED(cudaFuncGetName, name, entry);
    CUkernel kernel = NULL;
    CHECK(enter_for_code());
    CHECK(kernel_for_entry(entry, &kernel));
    return finish(driver.cuKernelGetName(name, kernel));
}

cudaError_t cudaFuncGetParamInfo(const void *entry, size_t index, size_t *offset, size_t *size) {
    LOGGED(cudaFuncGetParamInfo, entry, index, offset, size);
    CUkernel kernel = NULL;
    CHECK(enter_context());
    CHECK(kernel_for_entry(entry, &kernel));
    return finish(driver.cuKernelGetParamInfo(kernel, index, offset, size));
}

cudaError_t cudaFuncGetParamCount(const void *entry, size_t *count) {
    LOGGED(cudaFuncGetParamCount, entry, count);
    CUkernel kernel = NULL;
    CHECK(enter_context());
    CHECK(kernel_for_entry(entry, &kernel));
    return finish(driver.cuKernelGetParamCount_v13020(kernel, count));
}
