#include "runtime/convert/function_attributes.h"

#include "runtime/attribute_fields.h"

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

CUfunction_attribute to_driver_attribute(enum cudaFuncAttribute attribute) {
    const bool is_mode = attribute == cudaFuncAttributeSharedMemoryMode;
    return (CUfunction_attribute)(is_mode                            ? SHARED_MEMORY_MODE
                                  : attribute < cudaFuncAttributeMax ? (int)attribute
                                                                     : -1);
}

/* An older driver lacks the feature, so the attribute reads as 0. */
static int later_attribute(int attribute, CUfunction function) {
    int value = 0;
    if (driver.version == FIRST_OF_MAJOR ||
        driver.cuFuncGetAttribute(&value, (CUfunction_attribute)attribute, function) !=
            CUDA_SUCCESS)
        return 0;
    return value;
}

Status read_function_attributes(CUfunction function, struct cudaFuncAttributes *attributes) {
    for (size_t i = 0; i < sizeof FUNCTION_FIELDS / sizeof *FUNCTION_FIELDS; i++) {
        int value = 0;
        TRY(driver.cuFuncGetAttribute(&value, FUNCTION_FIELDS[i].attribute, function));
        store_attribute(attributes, &FUNCTION_FIELDS[i], value);
    }
    if (!FILLS_LATER_FUNCTION_ATTRIBUTES)
        return cudaSuccess;
    attributes->deviceNodeUpdateStatus = later_attribute(DEVICE_NODE_UPDATE_SUPPORTED, function);
    attributes->sharedMemoryMode =
        (enum cudaSharedMemoryMode)later_attribute(SHARED_MEMORY_MODE, function);
    return cudaSuccess;
}
