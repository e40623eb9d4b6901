// The calls that came after 13.0.
#include "every_call.h"
#include "kernels.h"

namespace {

void execution_context_calls(const Props &props, const Visitor &visit) {
    cudaDevResource whole = {}, part = {}, rest = {}, told = {};
    cudaDevSmResourceGroupParams shape = {};
    cudaDevResourceDesc_t description = nullptr;
    cudaExecutionContext_t context = nullptr;
    cudaGraphConditionalHandle handle = 0;
    cudaStream_t stream = nullptr;
    unsigned groups = 1;
    unsigned long long id = 0;
    int device = 0;
    shape.smCount = 16;
    CALL(cudaDeviceGetDevResource, 0, &whole, cudaDevResourceTypeSm);
    CALL(cudaStreamGetDevResource, props.stream, &told, cudaDevResourceTypeSm);
    CALL(cudaDevSmResourceSplit, &told, 1, &whole, &rest, 0, &shape);
    CALL(cudaDevSmResourceSplitByCount, &part, &groups, &whole, &rest, 0, 16);
    CALL(cudaDevResourceGenerateDesc, &description, &part, 1);
    CALL(cudaDeviceGetExecutionCtx, &context, 0);
    CALL(cudaGreenCtxCreate, &context, description, 0, 0);
    CALL(cudaExecutionCtxGetDevResource, context, &told, cudaDevResourceTypeSm);
    CALL(cudaExecutionCtxGetDevice, &device, context);
    CALL(cudaExecutionCtxGetId, context, &id);
    CALL(cudaExecutionCtxStreamCreate, &stream, context, 0, 0);
    CALL(cudaExecutionCtxRecordEvent, context, props.event);
    CALL(cudaExecutionCtxWaitEvent, context, props.event);
    CALL(cudaExecutionCtxSynchronize, context);
    CALL(cudaGraphConditionalHandleCreate_v2, &handle, props.graph, context, 0, 0);
    CALL(cudaExecutionCtxDestroy, context);
}

void every_later_call(const Props &props, const Visitor &visit) {
    unsigned id = 0;
    unsigned long long tools_id = 0;
    size_t count = 0;
    cudaGraph_t graph = nullptr;
    cudaGraphNodeParams general = {};
    cudaMemLocation location = {};
    cudaMemcpyAttributes attributes = {cudaMemcpySrcAccessOrderStream, {}, {}, 0};
    cudaMemcpy3DBatchOp copy = {};
    copy.src.type = copy.dst.type = cudaMemcpyOperandTypePointer;
    copy.src.op.ptr.ptr = props.pinned;
    copy.dst.op.ptr.ptr = props.device;
    copy.extent = {8, 1, 1};
    copy.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    CALL(cudaFuncGetParamCount, store_kernel, &count);
    CALL(cudaGraphGetId, props.graph, &id);
    CALL(cudaGraphExecGetId, props.exec, &id);
    CALL(cudaGraphNodeGetLocalId, props.node, &id);
    CALL(cudaGraphNodeGetToolsId, props.node, &tools_id);
    CALL(cudaGraphNodeGetContainingGraph, props.node, &graph);
    CALL(cudaGraphNodeGetParams, props.node, &general);
    CALL(cudaLaunchHostFunc_v2, props.stream, do_nothing, nullptr, cudaHostTaskBlocking);
    CALL(cudaMemGetLocationInfo, props.device, 64, 4 * KiB, 4 * KiB, &location);
    CALL(cudaMemcpyWithAttributesAsync, props.device, props.pinned, 8, &attributes, props.stream);
    CALL(cudaMemcpy3DWithAttributesAsync, &copy, 0, props.stream);
    CALL(cudaStreamBeginRecaptureToGraph, props.stream, cudaStreamCaptureModeRelaxed, props.graph,
         nullptr);
    execution_context_calls(props, visit);
}

} // namespace

CASE(later, NEEDS_GPU) {
    sweep(every_later_call);
}
