/* Drivers that fail or lack something, and arguments on which NVIDIA's runtime crashes. */
#include "check.h"

CASE(a_missing_function_fails_only_its_call) {
    void *memory = NULL;
    OK(setenv("SIM_MISSING", "cuMemAllocAsync", 1));
    EQUAL(cudaMallocAsync(&memory, 16, NULL), cudaErrorCallRequiresNewerDriver);
    EQUAL(cudaGetLastError(), cudaErrorCallRequiresNewerDriver);
    OK(cudaMalloc(&memory, 16));
}

CASE(a_newer_driver_serves) {
    int version = 0;
    set_number("SIM_DRIVER_VERSION", 14020);
    OK(cudaDriverGetVersion(&version));
    EQUAL(version, 14020);
    OK(cudaFree(NULL));
}

CASE(a_failed_context_creation_can_be_retried) {
    sim_fail("cuDevicePrimaryCtxRetain", 0, CUDA_ERROR_OUT_OF_MEMORY);
    EQUAL(cudaFree(NULL), cudaErrorMemoryAllocation);
    OK(cudaFree(NULL));
    EQUAL(sim_primary_references(0), 1);
}

CASE(a_code_that_only_the_driver_has_becomes_unknown) {
    sim_fail("cuCtxSynchronize", 0, CUDA_ERROR_CONTEXT_ALREADY_CURRENT);
    EQUAL(cudaDeviceSynchronize(), cudaErrorUnknown);
    EQUAL(cudaGetLastError(), cudaErrorUnknown);
}

CASE(error_text_is_the_drivers_where_it_has_one) {
    OK(strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "the simulated device is full"));
    TRUE(strstr(cudaGetErrorString(cudaErrorInvalidPitchValue), "pitch"));
}

CASE(null_arguments_that_crash_the_vendor) {
    const cudaError_t invalid = cudaErrorInvalidValue;
    struct cudaMemLocation location = {.type = cudaMemLocationTypeDevice};
    cudaMemPool_t pool = NULL;
    void *function = NULL;
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    EQUAL(cudaThreadExchangeStreamCaptureMode(NULL), invalid);
    EQUAL(cudaGetDriverEntryPoint(NULL, &function, 0, NULL), invalid);
    EQUAL(cudaGetDriverEntryPointByVersion("cuInit", NULL, 12000, 0, NULL), invalid);
    EQUAL(cudaLaunchKernelExC(NULL, &location, NULL), invalid);
    EQUAL(cudaIpcGetMemHandle(NULL, device_memory(16)), invalid);
    EQUAL(cudaIpcGetEventHandle(NULL, NULL), invalid);
    EQUAL(cudaStreamGetDevice(NULL, NULL), invalid);
    EQUAL(cudaStreamGetAttribute(NULL, cudaStreamAttributePriority, NULL), invalid);
    EQUAL(cudaStreamSetAttribute(NULL, cudaStreamAttributePriority, NULL), invalid);
    EQUAL(cudaMemPoolSetAccess(pool, NULL, 1), invalid);
    EQUAL(cudaMemPoolGetAccess(NULL, pool, &location), invalid);
}

CASE(unknown_counters_are_refused) {
    unsigned long long value = 7;
    EQUAL(cudartLiteGetCounter("no.such.counter", &value), cudaErrorInvalidValue);
    EQUAL(cudartLiteGetCounter(NULL, &value), cudaErrorInvalidValue);
    EQUAL(cudartLiteGetCounter("ring.bytes", NULL), cudaErrorInvalidValue);
    EQUAL(value, 7);
    OK(cudaGetLastError());
}

CASE(a_failed_start_is_explained) {
    set_number("SIM_DRIVER_VERSION", 12040);
    const char *cause = cudartLiteExplainStart();
    TRUE(strstr(cause, "is for CUDA 12.4, too old for CUDA 13"));
    TRUE(cudartLiteExplainStart() == cause);
}

CASE(a_good_start_needs_no_explanation) {
    TRUE(!cudartLiteExplainStart());
    EQUAL(sim_calls("cuInit"), 1);
}
