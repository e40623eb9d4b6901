/* Kernel handles and attributes. */
#include "api/kernel_rules.h"
#include "core/attribute_fields.h"

#define FUNCTION_FIELD(field, attribute) \
    ATTRIBUTE_FIELD(struct cudaFuncAttributes, field, CU_FUNC_ATTRIBUTE_##attribute)

static const AttributeField FUNCTION_FIELDS[] = {
    FUNCTION_FIELD(sharedSizeBytes, SHARED_SIZE_BYTES),
    FUNCTION_FIELD(constSizeBytes, CONST_SIZE_BYTES),
    FUNCTION_FIELD(localSizeBytes, LOCAL_SIZE_BYTES),
    FUNCTION_FIELD(maxThreadsPerBlock, MAX_THREADS_PER_BLOCK),
    FUNCTION_FIELD(numRegs, NUM_REGS),
    FUNCTION_FIELD(ptxVersion, PTX_VERSION),
    FUNCTION_FIELD(binaryVersion, BINARY_VERSION),
    FUNCTION_FIELD(cacheModeCA, CACHE_MODE_CA),
    FUNCTION_FIELD(maxDynamicSharedSizeBytes, MAX_DYNAMIC_SHARED_SIZE_BYTES),
    FUNCTION_FIELD(preferredShmemCarveout, PREFERRED_SHARED_MEMORY_CARVEOUT),
    FUNCTION_FIELD(clusterDimMustBeSet, CLUSTER_SIZE_MUST_BE_SET),
    FUNCTION_FIELD(requiredClusterWidth, REQUIRED_CLUSTER_WIDTH),
    FUNCTION_FIELD(requiredClusterHeight, REQUIRED_CLUSTER_HEIGHT),
    FUNCTION_FIELD(requiredClusterDepth, REQUIRED_CLUSTER_DEPTH),
    FUNCTION_FIELD(clusterSchedulingPolicyPreference, CLUSTER_SCHEDULING_POLICY_PREFERENCE),
    FUNCTION_FIELD(nonPortableClusterSizeAllowed, NON_PORTABLE_CLUSTER_SIZE_ALLOWED),
};

/* The driver's numbers for the attributes that came after 13.0. */
enum {
    DEVICE_NODE_UPDATE_SUPPORTED = 16,
    SHARED_MEMORY_MODE = 17
};

static CUfunction_attribute to_driver_attribute(enum cudaFuncAttribute attribute) {
    const bool is_mode = attribute == cudaFuncAttributeSharedMemoryMode;
    return (CUfunction_attribute)(is_mode                            ? SHARED_MEMORY_MODE
                                  : attribute < cudaFuncAttributeMax ? (int)attribute
                                                                     : -1);
}

/* An older driver does not have the feature, which 0 says. */
static int later_attribute(int attribute, CUfunction function) {
    int value = 0;
    if (driver.version == FIRST_OF_MAJOR ||
        driver.cuFuncGetAttribute(&value, (CUfunction_attribute)attribute, function) !=
            CUDA_SUCCESS)
        return 0;
    return value;
}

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
    for (size_t i = 0; i < sizeof FUNCTION_FIELDS / sizeof *FUNCTION_FIELDS; i++) {
        int value = 0;
        CHECK(driver.cuFuncGetAttribute(&value, FUNCTION_FIELDS[i].attribute, function));
        store_attribute(attributes, &FUNCTION_FIELDS[i], value);
    }
    if (!FILLS_LATER_FUNCTION_ATTRIBUTES)
        return cudaSuccess;
    attributes->deviceNodeUpdateStatus = later_attribute(DEVICE_NODE_UPDATE_SUPPORTED, function);
    attributes->sharedMemoryMode =
        (enum cudaSharedMemoryMode)later_attribute(SHARED_MEMORY_MODE, function);
    return cudaSuccess;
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
