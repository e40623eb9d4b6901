/* The library of CUDA 12 on the drivers of that major, which lack the later forms of its calls. */
#include "fake_unit.h"
#include "unmodelled.h"

static Wrapper wrapper = WRAPPER(1);
static char stub;

CASE(a_driver_of_cuda_11_is_refused) {
    set_number("SIM_DRIVER_VERSION", 11080);
    EQUAL(cudaFree(NULL), cudaErrorInsufficientDriver);
}

CASE(properties_need_no_later_attribute) {
    struct cudaDeviceProp properties;
    int version = 0;
    OK(cudaDriverGetVersion(&version));
    EQUAL(version, 12000);
    OK(cudaGetDeviceProperties(&properties, 0));
    EQUAL(properties.multiProcessorCount, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    EQUAL(properties.clockRate, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
    EQUAL(properties.maxTexture1DLinear, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH);
}

CASE(occupancy_takes_stubs_and_kernels) {
    cudaKernel_t kernel = NULL;
    register_kernel(&wrapper, &stub, "kernel");
    OK(cudaGetKernel(&kernel, &stub));
    const void *const entries[] = {&stub, kernel};
    for (int i = 0; i < 2; i++) {
        int blocks = 0;
        OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, entries[i], 256, 0));
        EQUAL(blocks, 8);
    }
}

CASE(old_forms_reach_the_drivers_old_forms) {
    void *const a = fake(1);
    void *const b = fake(2);
    void *const c = fake(3);
    void *const d = fake(4);
    PASSES_ON(cudaGraphAddDependencies(a, b, c, 4), "cuGraphAddDependencies", AT(a), AT(b), AT(c),
              4);
    PASSES_ON(cudaGraphRemoveDependencies(a, b, c, 4), "cuGraphRemoveDependencies", AT(a), AT(b),
              AT(c), 4);
    PASSES_ON(cudaGraphGetEdges(a, b, c, d), "cuGraphGetEdges", AT(a), AT(b), AT(c), AT(d));
    PASSES_ON(cudaGraphNodeGetDependencies(a, b, c), "cuGraphNodeGetDependencies", AT(a), AT(b),
              AT(c));
    PASSES_ON(cudaGraphNodeGetDependentNodes(a, b, c), "cuGraphNodeGetDependentNodes", AT(a), AT(b),
              AT(c));
    PASSES_ON(cudaStreamUpdateCaptureDependencies(a, b, 3, 1), "cuStreamUpdateCaptureDependencies",
              AT(a), AT(b), 3, 1);
    PASSES_ON(cudaStreamGetCaptureInfo(a, b, c, d, fake(5), fake(6)), "cuStreamGetCaptureInfo",
              AT(a), AT(b), AT(c), AT(d), AT(fake(5)), AT(fake(6)));
    PASSES_ON(cudaMemAdvise(a, 2, cudaMemAdviseSetAccessedBy, 4), "cuMemAdvise", AT(a), 2,
              cudaMemAdviseSetAccessedBy, 4);
    PASSES_ON(cudaMemPrefetchAsync(a, 2, 3, d), "cuMemPrefetchAsync", AT(a), 2, 3, AT(d));
}

/* The driver would hand over its old form, which takes other arguments. */
CASE(later_forms_are_refused) {
    const struct cudaMemLocation host = {.type = cudaMemLocationTypeHost};
    struct cudaGraphNodeParams empty = {.type = cudaGraphNodeTypeEmpty};
    void *const a = fake(1);
    const cudaError_t results[] = {
        cudaGraphAddDependencies_v2(a, a, a, a, 1),
        cudaGraphGetEdges_v2(a, a, a, a, a),
        cudaGraphAddNode(a, a, NULL, 0, &empty),
        cudaStreamGetCaptureInfo_v3(a, a, a, a, a, a, a),
        cudaMemAdvise_v2(a, 1, cudaMemAdviseSetAccessedBy, host),
        cudaEventElapsedTime_v2(a, a, a),
        cudaMemcpy3DBatchAsync(1, a, a, 0, a),
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        EQUAL(results[i], cudaErrorCallRequiresNewerDriver);
    TRUE(!sim_last_unmodelled_call().function);
}

CASE(general_nodes_work_from_the_minor_that_brought_them) {
    struct cudaGraphNodeParams empty = {.type = cudaGraphNodeTypeEmpty};
    set_number("SIM_DRIVER_VERSION", 12020);
    PASSES_ON(cudaGraphAddNode(fake(1), fake(2), fake(3), 4, &empty), "cuGraphAddNode", AT(fake(1)),
              AT(fake(2)), AT(fake(3)), 4);
    EQUAL(sim_last_unmodelled_call().version, 12020);
}

CASE(entry_points_are_those_that_the_driver_has) {
    void *function = NULL;
    OK(cudaGetDriverEntryPoint("cuInit", &function, 0, NULL));
    TRUE(function == (void *)cuInit);
}

/* The driver records an event behind a whole context only since 12.5. */
CASE(a_parked_wait_for_the_device_still_waits) {
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    OK(cudaMemsetAsync(device_memory(MIB), 1, MIB, NULL));
    OK(cudaDeviceSynchronize());
    EQUAL(sim_queued_work(), 0);
    EQUAL(sim_live_events(), 0);
}

static CUDA_LAUNCH_PARAMS arrived[2];
static unsigned arrived_flags;

static CUresult launch_across(CUDA_LAUNCH_PARAMS *launches, unsigned count, unsigned flags) {
    EQUAL(count, 2);
    memcpy(arrived, launches, sizeof arrived);
    arrived_flags = flags;
    return CUDA_SUCCESS;
}

CASE(a_launch_across_two_devices) {
    struct cudaLaunchParams launches[2];
    cudaFunction_t functions[2];
    set_number("SIM_DEVICES", 2);
    sim_provide("cuLaunchCooperativeKernelMultiDevice", 9000, (void *)launch_across);
    register_kernel(&wrapper, &stub, "kernel");
    for (int device = 0; device < 2; device++) {
        launches[device] =
            (struct cudaLaunchParams){&stub, {1, 2, 3}, {4, 5, 6}, fake(device), 7, NULL};
        OK(cudaSetDevice(device));
        OK(cudaStreamCreate(&launches[device].stream));
        OK(cudaGetFuncBySymbol(&functions[device], &stub));
    }
    OK(cudaLaunchCooperativeKernelMultiDevice(launches, 2, 3));
    EQUAL(arrived_flags, 3);
    EQUAL(current_device(), 1);
    for (int device = 0; device < 2; device++) {
        const CUDA_LAUNCH_PARAMS *one = &arrived[device];
        TRUE(one->function == functions[device] && one->hStream == launches[device].stream);
        TRUE(one->gridDimZ == 3 && one->blockDimX == 4 && one->sharedMemBytes == 7);
        TRUE(one->kernelParams == fake(device));
    }
}

static CUresult signal_both(const void *semaphores,
                            const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *given, unsigned count,
                            CUstream stream) {
    return semaphores != fake(1) || count != 2 || stream != fake(2) ||
           given[0].params.fence.value != 5 || given[1].params.fence.value != 6 ||
           given[1].params.keyedMutex.key != 7 || given[1].flags != 1 ||
           given[1].params.reserved[0];
}

/* The header gives this name to the later form. */
cudaError_t signal_with_short_parameters(
    const void *semaphores, const struct cudaExternalSemaphoreSignalParams_v1 *given,
    unsigned count, cudaStream_t stream) __asm__("cudaSignalExternalSemaphoresAsync");

CASE(short_semaphore_parameters_are_each_widened) {
    const struct cudaExternalSemaphoreSignalParams_v1 given[] = {
        {.params.fence.value = 5}, {.params = {.fence.value = 6, .keyedMutex.key = 7}, .flags = 1}};
    sim_provide("cuSignalExternalSemaphoresAsync", 10000, (void *)signal_both);
    OK(signal_with_short_parameters(fake(1), given, 2, fake(2)));
}
