/* Execution contexts, and the device resources that green contexts are made from. */
#include "driver/streams.h"
#include "runtime/api/forward.h"
#include "runtime/execution_context.h"

cudaError_t cudaDeviceGetExecutionCtx(cudaExecutionContext_t *execution, int device) {
    LOGGED(cudaDeviceGetExecutionCtx, execution, device);
    CHECK(runtime_init());
    REQUIRE(execution);
    return finish(execution_context_for_device(device, execution));
}

cudaError_t cudaGreenCtxCreate(cudaExecutionContext_t *execution, cudaDevResourceDesc_t resources,
                               int device, unsigned int flags) {
    LOGGED(cudaGreenCtxCreate, execution, resources, device, flags);
    CHECK(runtime_init());
    REQUIRE(execution && resources && flags == 0);
    return finish(execution_context_create(resources, device, execution));
}

cudaError_t cudaExecutionCtxDestroy(cudaExecutionContext_t execution) {
    LOGGED(cudaExecutionCtxDestroy, execution);
    CHECK(runtime_init());
    return finish(execution_context_destroy(execution));
}

/* These calls never use the thread's current context in place of a null one. */
static Status named(cudaExecutionContext_t execution, CUcontext *context) {
    TRY(runtime_init());
    return execution ? execution_context_resolve(execution, context) : cudaErrorInvalidValue;
}

cudaError_t cudaExecutionCtxGetDevice(int *device, cudaExecutionContext_t execution) {
    LOGGED(cudaExecutionCtxGetDevice, device, execution);
    CUcontext context = NULL;
    CHECK(named(execution, &context));
    REQUIRE(device);
    *device = execution->device;
    return cudaSuccess;
}

cudaError_t cudaExecutionCtxGetId(cudaExecutionContext_t execution, unsigned long long *id) {
    LOGGED(cudaExecutionCtxGetId, execution, id);
    CUcontext context = NULL;
    CHECK(named(execution, &context));
    if (execution->green)
        return finish(driver.cuGreenCtxGetId(execution->green, id));
    return finish(driver.cuCtxGetId(context, id));
}

cudaError_t cudaExecutionCtxSynchronize(cudaExecutionContext_t execution) {
    LOGGED(cudaExecutionCtxSynchronize, execution);
    CUcontext context = NULL;
    CHECK(named(execution, &context));
    return finish(driver.cuCtxSynchronize_v13000(context));
}

cudaError_t cudaExecutionCtxRecordEvent(cudaExecutionContext_t execution, cudaEvent_t event) {
    LOGGED(cudaExecutionCtxRecordEvent, execution, event);
    CUcontext context = NULL;
    CHECK(named(execution, &context));
    return finish(driver.cuCtxRecordEvent(context, event));
}

cudaError_t cudaExecutionCtxWaitEvent(cudaExecutionContext_t execution, cudaEvent_t event) {
    LOGGED(cudaExecutionCtxWaitEvent, execution, event);
    CUcontext context = NULL;
    CHECK(named(execution, &context));
    return finish(driver.cuCtxWaitEvent(context, event));
}

cudaError_t cudaExecutionCtxStreamCreate(cudaStream_t *stream, cudaExecutionContext_t execution,
                                         unsigned int flags, int priority) {
    LOGGED(cudaExecutionCtxStreamCreate, stream, execution, flags, priority);
    CUcontext context = NULL;
    CHECK(named(execution, &context));
    if (execution->green)
        return finish(driver.cuGreenCtxStreamCreate(stream, execution->green,
                                                    flags | CU_STREAM_NON_BLOCKING, priority));
    CHECK(driver.cuCtxPushCurrent(context));
    const Status status = driver.cuStreamCreateWithPriority(stream, flags, priority);
    pop_context();
    return finish(status);
}

cudaError_t cudaExecutionCtxGetDevResource(cudaExecutionContext_t execution,
                                           cudaDevResource *resource,
                                           enum cudaDevResourceType type) {
    LOGGED(cudaExecutionCtxGetDevResource, execution, resource, type);
    CUcontext context = NULL;
    CHECK(named(execution, &context));
    return finish(
        driver.cuCtxGetDevResource(context, (CUdevResource *)resource, (CUdevResourceType)type));
}

FORWARD(cudaDeviceGetDevResource, NEEDS_DRIVER, cuDeviceGetDevResource, (int, device),
        (cudaDevResource *, resource, CUdevResource *),
        (enum cudaDevResourceType, type, CUdevResourceType))

DEFINE_WITH_PTSZ(cudaStreamGetDevResource, cudaStreamGetDevResource_ptsz, (cudaStream_t, stream),
                 (cudaDevResource *, resource), (enum cudaDevResourceType, type)) {
    CUcontext context = NULL;
    CHECK(enter_context());
    CHECK(driver.cuStreamGetCtx(stream, &context));
    return finish(
        driver.cuCtxGetDevResource(context, (CUdevResource *)resource, (CUdevResourceType)type));
}

FORWARD(cudaDevSmResourceSplitByCount, NEEDS_DRIVER, cuDevSmResourceSplitByCount,
        (cudaDevResource *, groups, CUdevResource *), (unsigned int *, count),
        (const cudaDevResource *, whole, const CUdevResource *),
        (cudaDevResource *, remainder, CUdevResource *), (unsigned int, flags),
        (unsigned int, least_size))

FORWARD(cudaDevSmResourceSplit, NEEDS_DRIVER, cuDevSmResourceSplit_v13010,
        (cudaDevResource *, groups), (unsigned int, count), (const cudaDevResource *, whole),
        (cudaDevResource *, remainder), (unsigned int, flags),
        (cudaDevSmResourceGroupParams *, shapes))

FORWARD(cudaDevResourceGenerateDesc, NEEDS_DRIVER, cuDevResourceGenerateDesc,
        (cudaDevResourceDesc_t *, description), (cudaDevResource *, resources, CUdevResource *),
        (unsigned int, count))
