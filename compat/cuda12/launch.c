/* One cooperative kernel across several devices. */
#include "driver/streams.h"
#include "runtime/api/entry.h"
#include "runtime/kernels/kernel_rules.h"

#include <stdlib.h>

/* The driver wants each kernel as a function in the context of its stream. */
static Status translate(const struct cudaLaunchParams *from, CUDA_LAUNCH_PARAMS *to) {
    CUcontext context = NULL;
    *to = (CUDA_LAUNCH_PARAMS){
        .gridDimX = from->gridDim.x,
        .gridDimY = from->gridDim.y,
        .gridDimZ = from->gridDim.z,
        .blockDimX = from->blockDim.x,
        .blockDimY = from->blockDim.y,
        .blockDimZ = from->blockDim.z,
        .sharedMemBytes = (unsigned)from->sharedMem,
        .hStream = from->stream,
        .kernelParams = from->args,
    };
    TRY(push_context_of(from->stream, &context));
    Status status = function_to_configure(from->func, &to->function);
    if (status == 0)
        status = function_to_launch(from->func, from->gridDim, from->blockDim, &to->function);
    pop_context();
    return status;
}

cudaError_t cudaLaunchCooperativeKernelMultiDevice(struct cudaLaunchParams *launches,
                                                   unsigned int count, unsigned int flags) {
    LOGGED(cudaLaunchCooperativeKernelMultiDevice, launches, count, flags);
    CHECK(runtime_init());
    REQUIRE(launches && count > 0 && count <= (unsigned)runtime.device_count);
    CUDA_LAUNCH_PARAMS *translated = calloc(count, sizeof *translated);
    Status status = translated ? cudaSuccess : cudaErrorMemoryAllocation;
    for (unsigned i = 0; i < count && status == 0; i++)
        status = translate(&launches[i], &translated[i]);
    if (status == 0)
        status = driver.cuLaunchCooperativeKernelMultiDevice_v9000(translated, count, flags);
    free(translated);
    return finish(status);
}
