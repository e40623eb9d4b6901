/* A call that runs out of device memory is made again without our graphs, also if it allocates only
   as a side effect. */
#include "fake_unit.h"
#include "round_trip.h"

#define RETRIED(function, call)                          \
    do {                                                 \
        ROUND_TRIP_BY("ring.copies");                    \
        sim_fail(function, 0, CUDA_ERROR_OUT_OF_MEMORY); \
        OK(call);                                        \
        TRUE(sim_live_executable_graphs() < 2);          \
    } while (0)

static char stub;

CASE(launches_are_retried) {
    Wrapper wrapper = WRAPPER(1);
    const cudaLaunchConfig_t config = {.gridDim = {1, 1, 1}, .blockDim = {1, 1, 1}};
    void *arguments[] = {&wrapper};
    void **fatbin = register_kernel(&wrapper, &stub, "kernel");
    RETRIED("cuLaunchKernelEx", cudaLaunchKernelExC(&config, &stub, NULL));
    RETRIED("cuLaunchCooperativeKernel",
            cudaLaunchCooperativeKernel(&stub, config.gridDim, config.blockDim, NULL, 0, NULL));
    RETRIED("cuLaunchKernel",
            cudaLaunchKernel(&stub, (dim3){2, 3, 4}, (dim3){5, 6, 7}, arguments, 8, NULL));
    const SimLaunch last = sim_last_launch();
    TRUE(last.config.gridDimZ == 4 && last.config.blockDimZ == 7 &&
         last.config.sharedMemBytes == 8);
    EQUAL(last.arguments, arguments);
    __cudaUnregisterFatBinary(fatbin);
}

CASE(streams_graphs_and_limits_are_retried) {
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t exec = NULL;
    OK(cudaGraphCreate(&graph, 0));
    RETRIED("cuStreamCreate", cudaStreamCreate(&stream));
    RETRIED("cuStreamCreateWithPriority", cudaStreamCreateWithPriority(&stream, 0, 0));
    RETRIED("cuCtxSetLimit", cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    RETRIED("cuGraphInstantiateWithFlags", cudaGraphInstantiateWithFlags(&exec, graph, 0));
}

CASE(without_graphs_to_give_up_the_error_stands) {
    cudaStream_t stream = NULL;
    RETRIED("cuStreamCreate", cudaStreamCreate(&stream));
    sim_fail("cuStreamCreate", 0, CUDA_ERROR_OUT_OF_MEMORY);
    EQUAL(cudaStreamCreate(&stream), cudaErrorMemoryAllocation);
}

CASE(a_graph_of_ours_that_does_not_fit_is_not_retried) {
    ROUND_TRIP_BY("ring.copies");
    sim_fail("cuGraphInstantiateWithFlags", 0, CUDA_ERROR_OUT_OF_MEMORY);
    round_trip(3 * (size_t)LARGE, 1);
    EQUAL(counter("bypass.unavailable"), 1);
    EQUAL(counter("ring.copies"), 3);
}
