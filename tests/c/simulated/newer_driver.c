/* What the minors after 13.0 added, on a driver that is new enough. */
#include "fake_unit.h"
#include "runtime/api/misc/undocumented.h"
#include "unmodelled.h"

static Wrapper wrapper = WRAPPER(1);
static char stub;
static CUgraphNodeParams held;

static void use_newest_driver(void) {
    set_number("SIM_DRIVER_VERSION", CUDART_VERSION);
    set_number("SIM_DEVICES", 2);
    register_kernel(&wrapper, &stub, "kernel");
}

CASE(later_calls_pass_on) {
    void *const out = fake(1);
    void *const handle = fake(2);
    cudaKernel_t kernel = NULL;
    use_newest_driver();
    OK(cudaGetKernel(&kernel, &stub));
    PASSES_ON(cudaGraphGetId(handle, out), "cuGraphGetId", AT(handle), AT(out));
    PASSES_ON(cudaGraphExecGetId(handle, out), "cuGraphExecGetId", AT(handle), AT(out));
    PASSES_ON(cudaGraphNodeGetLocalId(handle, out), "cuGraphNodeGetLocalId", AT(handle), AT(out));
    PASSES_ON(cudaGraphNodeGetToolsId(handle, out), "cuGraphNodeGetToolsId", AT(handle), AT(out));
    PASSES_ON(cudaGraphNodeGetContainingGraph(handle, out), "cuGraphNodeGetContainingGraph",
              AT(handle), AT(out));
    PASSES_ON(cudaFuncGetParamCount(&stub, out), "cuKernelGetParamCount", AT(kernel), AT(out));
    PASSES_ON(cudaLaunchHostFunc_v2(handle, free, out, 1), "cuLaunchHostFunc", AT(handle), AT(free),
              AT(out), 1);
    EQUAL(sim_last_unmodelled_call().version, 13010);
    PASSES_ON(cudaMemcpyWithAttributesAsync(out, handle, 3, fake(4), fake(5)),
              "cuMemcpyWithAttributesAsync", AT(out), AT(handle), 3, AT(fake(4)), AT(fake(5)));
    PASSES_ON(cudaMemcpy3DWithAttributesAsync(out, 3, handle), "cuMemcpy3DWithAttributesAsync",
              AT(out), 3, AT(handle));
    PASSES_ON(cudaMemGetLocationInfo(handle, 1, 2, 3, out), "cuMemGetLocationInfo", AT(handle), 1,
              2, 3, AT(out));
    PASSES_ON(cudaDevSmResourceSplit(out, 2, handle, fake(3), 4, fake(5)), "cuDevSmResourceSplit",
              AT(out), 2, AT(handle), AT(fake(3)), 4, AT(fake(5)));
}

static CUresult get_node(CUgraphNode node, CUgraphNodeParams *parameters) {
    *parameters = held;
    return node ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult set_node(CUgraphNode node, CUgraphNodeParams *parameters) {
    held = *parameters;
    return node ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static void expect_round_trip(struct cudaGraphNodeParams *given, const CUcontext *drivers_field,
                              CUcontext context) {
    struct cudaGraphNodeParams told;
    memset(&told, 0xee, sizeof told);
    OK(cudaGraphNodeSetParams(fake(1), given));
    TRUE(*drivers_field == context);
    OK(cudaGraphNodeGetParams(fake(1), &told));
    for (size_t word = 0; word < sizeof told.reserved1 / sizeof *told.reserved1; word++)
        EQUAL(told.reserved1[word], given->reserved1[word]);
    memset(given, 0, sizeof *given);
}

CASE(node_parameters_survive_a_round_trip) {
    static struct cudaGraphNodeParams node;
    cudaExecutionContext_t second = NULL;
    use_newest_driver();
    sim_provide("cuGraphNodeGetParams", 13020, (void *)get_node);
    sim_provide("cuGraphNodeSetParams", 13040, (void *)set_node);
    OK(cudaSetDevice(1));
    CUcontext context = current_context();
    OK(cudaSetDevice(0));
    OK(cudaDeviceGetExecutionCtx(&second, 1));

    node.type = cudaGraphNodeTypeKernel;
    node.kernel.func = &stub;
    node.kernel.gridDim = (dim3){1, 2, 3};
    node.kernel.ctx = second;
    node.kernel.functionType = cudaKernelFunctionTypeDeviceEntry;
    expect_round_trip(&node, &held.kernel.ctx, context);
    node.type = cudaGraphNodeTypeMemcpy;
    node.memcpy.ctx = second;
    node.memcpy.copyParams.srcPtr = (struct cudaPitchedPtr){fake(2), 64, 0, 4};
    node.memcpy.copyParams.dstPtr = (struct cudaPitchedPtr){fake(3), 32, 0, 4};
    node.memcpy.copyParams.extent = (struct cudaExtent){8, 2, 2};
    node.memcpy.copyParams.kind = cudaMemcpyDeviceToHost;
    expect_round_trip(&node, &held.memcpy.copyCtx, context);
    node.type = cudaGraphNodeTypeMemset;
    node.memset.value = 9;
    node.memset.ctx = second;
    expect_round_trip(&node, &held.memset.ctx, context);
    node.type = cudaGraphNodeTypeHost;
    node.host.syncMode = cudaHostTaskSpinWait;
    node.host.ctx = second;
    expect_round_trip(&node, (CUcontext *)&held.reserved1[3], context);
    node.type = cudaGraphNodeTypeEventRecord;
    expect_round_trip(&node, (CUcontext *)&held.reserved1[1], NULL);
    node.type = cudaGraphNodeTypeMemcpyBatch;
    node.memcpyBatch.ctx = second;
    expect_round_trip(&node, (CUcontext *)&held.reserved1[7], context);
}

CASE(an_unknown_execution_context_is_refused) {
    struct cudaGraphNodeParams node = {.type = cudaGraphNodeTypeMemset};
    cudaExecutionContext_t primary = NULL;
    int device = -1;
    use_newest_driver();
    node.memset.ctx = fake(1);
    EQUAL(cudaGraphNodeSetParams(fake(2), &node), cudaErrorInvalidValue);
    EQUAL(cudaExecutionCtxGetDevice(&device, fake(1)), cudaErrorInvalidValue);
    OK(cudaDeviceGetExecutionCtx(&primary, 1));
    EQUAL(cudaExecutionCtxDestroy(primary), cudaErrorInvalidValue);
    OK(cudaExecutionCtxGetDevice(&device, primary));
    EQUAL(device, 1);
}

static cudaError_t review(void *data, cudaGraphNode_t node,
                          const struct cudaGraphNodeParams *before,
                          const struct cudaGraphNodeParams *after,
                          enum cudaGraphRecaptureStatus status) {
    TRUE(data == fake(1) && node == fake(2) && status == cudaGraphRecaptureIneligibleForUpdate);
    TRUE(before->kernel.func == &stub && !after);
    return cudaErrorNotPermitted;
}

CASE(a_recapture_callback_gets_the_runtimes_types) {
    struct cudaGraphRecaptureCallbackData callback = {review, fake(1)};
    use_newest_driver();
    held.type = CU_GRAPH_NODE_TYPE_KERNEL;
    OK(cudaGetKernel(&held.kernel.kern, &stub));
    PASSES_ON(cudaStreamBeginRecaptureToGraph(fake(3), cudaStreamCaptureModeRelaxed, fake(4), NULL),
              "cuStreamBeginRecaptureToGraph", AT(fake(3)), 2, AT(fake(4)), 0);
    OK(cudaStreamBeginRecaptureToGraph(fake(3), cudaStreamCaptureModeRelaxed, fake(4), &callback));
    const SimCall call = sim_last_unmodelled_call();
    callback.userData = NULL; /* the program need not keep it */
    EQUAL(((CUresult (*)(size_t, void *, void *, void *, int))call.arguments[3])(
              call.arguments[4], fake(2), &held, NULL, 1),
          cudaErrorNotPermitted);
}

static CUresult set_attribute(int attribute, int value) {
    return attribute == 17 && value == 2 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult get_locality(unsigned count, const int *attributes, void **outputs) {
    EQUAL(attributes[count - 1], 22);
    *(int *)outputs[count - 1] = 3;
    return CUDA_SUCCESS;
}

CASE(later_fields_are_filled) {
    struct cudaFuncAttributes function;
    struct cudaPointerAttributes pointer;
    use_newest_driver();
    sim_provide("cuKernelSetAttribute", 12000, (void *)set_attribute);
    sim_provide("cuPointerGetAttributes", 7000, (void *)get_locality);
    OK(cudaFuncGetAttributes(&function, &stub));
    TRUE(function.deviceNodeUpdateStatus == 16 && (int)function.sharedMemoryMode == 17);
    OK(cudaFuncSetAttribute(&stub, cudaFuncAttributeSharedMemoryMode, 2));
    OK(cudaPointerGetAttributes(&pointer, &stub));
    EQUAL(pointer.localityDomainOrdinal, 3);
}

CASE(undocumented_calls_never_pretend) {
    static char other_stub;
    use_newest_driver();
    TRUE(!__cudaGetProcAddress());
    EQUAL(cudaSubgridCreate(), cudaErrorNotSupported);
    EQUAL(cudaSubgridWorkerGridCreate(), cudaErrorNotSupported);
    EQUAL(cudaSubgridWorksetCreate(), cudaErrorNotSupported);
    EQUAL(__cudaRegisterHostVar(fake(1)), cudaErrorNotSupported);
    void **fatbin = __cudaRegisterFatBinary(&wrapper);
    add_kernel(fatbin, &other_stub, "needs a table");
    EQUAL(__cudaRegisterUnifiedTable(fatbin), cudaErrorNotSupported);
    __cudaRegisterFatBinaryEnd(fatbin);
    EQUAL(launch(&other_stub), cudaErrorNotSupported);
    OK(launch(&stub));
}
