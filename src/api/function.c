/* Kernel handles, attributes and occupancy. */
#include "api/entry.h"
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

cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *stub) {
    CHECK(runtime_init());
    REQUIRE(kernel);
    return finish(kernel_for_stub(stub, kernel));
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *stub) {
    CUkernel kernel = NULL;
    CUfunction unwanted = NULL;
    CHECK(enter_context());
    CHECK(kernel_for_stub(stub, &kernel));
    return finish(driver.cuKernelGetFunction(function ? function : &unwanted, kernel));
}

/* Asking for the function loads the kernel into the context, which programs use to preload it. */
static Status load_into_context(const void *entry, CUkernel *kernel, CUfunction *function) {
    TRY(kernel_for_entry(entry, kernel));
    return driver.cuKernelGetFunction(function, *kernel);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *entry) {
    CUkernel kernel = NULL;
    CUfunction function = NULL;
    CHECK(enter_context());
    REQUIRE(attributes);
    CHECK(load_into_context(entry, &kernel, &function));
    for (size_t i = 0; i < sizeof FUNCTION_FIELDS / sizeof *FUNCTION_FIELDS; i++) {
        int value = 0;
        CHECK(driver.cuFuncGetAttribute(&value, FUNCTION_FIELDS[i].attribute, function));
        store_attribute(attributes, &FUNCTION_FIELDS[i], value);
    }
    return cudaSuccess;
}

/* A setting belongs to the kernel and the device, so it outlives contexts and resets. */
static Status kernel_on_device(const void *entry, CUkernel *kernel, int *device) {
    CUfunction function = NULL;
    TRY(enter_context());
    TRY(load_into_context(entry, kernel, &function));
    return context_device(device);
}

cudaError_t cudaFuncSetAttribute(const void *entry, enum cudaFuncAttribute attribute, int value) {
    CUkernel kernel = NULL;
    int device = 0;
    CHECK(kernel_on_device(entry, &kernel, &device));
    return finish(
        driver.cuKernelSetAttribute((CUfunction_attribute)attribute, value, kernel, device));
}

cudaError_t cudaFuncSetCacheConfig(const void *entry, enum cudaFuncCache config) {
    CUkernel kernel = NULL;
    int device = 0;
    CHECK(kernel_on_device(entry, &kernel, &device));
    return finish(driver.cuKernelSetCacheConfig(kernel, (CUfunc_cache)config, device));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *entry,
                                                                   int block_size,
                                                                   size_t shared_bytes,
                                                                   unsigned int flags) {
    CUkernel kernel = NULL;
    CHECK(enter_context());
    CHECK(kernel_for_entry(entry, &kernel));
    return finish(driver.cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks, (CUfunction)kernel, block_size, shared_bytes, flags));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *entry,
                                                          int block_size, size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks, entry, block_size, shared_bytes, cudaOccupancyDefault);
}
