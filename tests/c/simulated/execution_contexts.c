/* Handles for primary and green contexts. */
#include "unmodelled.h"

static CUresult create_green(CUgreenCtx *green, void *resources, int device, unsigned flags) {
    *green = fake(1);
    return resources != fake(3) || device != 1 || flags != CU_GREEN_CTX_DEFAULT_STREAM;
}

static CUresult convert_green(CUcontext *context, CUgreenCtx green) {
    *context = fake(2);
    return green != fake(1);
}

static cudaExecutionContext_t new_green(void) {
    cudaExecutionContext_t green = NULL;
    set_number("SIM_DEVICES", 2);
    sim_provide("cuGreenCtxCreate", 12040, (void *)create_green);
    sim_provide("cuCtxFromGreenCtx", 12040, (void *)convert_green);
    OK(cudaGreenCtxCreate(&green, fake(3), 1, 0));
    return green;
}

CASE(a_green_context_is_named_to_the_driver) {
    cudaExecutionContext_t green = new_green();
    void *const out = fake(4);
    int device = 0;
    OK(cudaExecutionCtxGetDevice(&device, green));
    EQUAL(device, 1);
    PASSES_ON(cudaExecutionCtxGetId(green, out), "cuGreenCtxGetId", AT(fake(1)), AT(out));
    PASSES_ON(cudaExecutionCtxStreamCreate(out, green, 0, 3), "cuGreenCtxStreamCreate", AT(out),
              AT(fake(1)), CU_STREAM_NON_BLOCKING, 3);
    PASSES_ON(cudaExecutionCtxSynchronize(green), "cuCtxSynchronize", AT(fake(2)));
    PASSES_ON(cudaExecutionCtxWaitEvent(green, out), "cuCtxWaitEvent", AT(fake(2)), AT(out));
    PASSES_ON(cudaExecutionCtxGetDevResource(green, out, cudaDevResourceTypeSm),
              "cuCtxGetDevResource", AT(fake(2)), AT(out), CU_DEV_RESOURCE_TYPE_SM);
    PASSES_ON(cudaExecutionCtxDestroy(green), "cuGreenCtxDestroy", AT(fake(1)));
    EQUAL(cudaExecutionCtxSynchronize(green), cudaErrorInvalidValue);
    TRUE(!current_context());
}

CASE(a_primary_handle_works_unbound_and_outlives_a_reset) {
    cudaExecutionContext_t primary = NULL;
    cudaStream_t stream = NULL;
    cudaEvent_t event = NULL;
    unsigned long long ids[2] = {0};
    int device = 0;
    set_number("SIM_DEVICES", 2);
    OK(cudaDeviceGetExecutionCtx(&primary, 1));
    OK(cudaExecutionCtxGetId(primary, &ids[0]));
    OK(cudaExecutionCtxStreamCreate(&stream, primary, 0, 0));
    OK(cudaStreamGetDevice(stream, &device));
    TRUE(device == 1 && !current_context());
    OK(cudaSetDevice(1));
    OK(cudaDeviceReset());
    OK(cudaExecutionCtxGetId(primary, &ids[1]));
    TRUE(ids[0] != ids[1] && !sim_primary_active(0));
    OK(cudaEventCreate(&event));
    close_gate(NULL);
    OK(cudaExecutionCtxRecordEvent(primary, event));
    EQUAL(cudaEventQuery(event), cudaErrorNotReady);
    open_gate();
    OK(cudaEventSynchronize(event));
}
