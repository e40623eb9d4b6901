// What the minors after 13.0 added. The reference here is the newest of NVIDIA's runtimes.
#include "graphs.h"
#include "kernels.h"

#include <cstring>
#include <cuda_runtime.h>

extern "C" {
cudaError_t cudaSubgridCreate(void *, void *, void *, void *, void *, void *);
cudaError_t cudaSubgridWorkerGridCreate(void *, void *, void *, void *, void *, void *);
cudaError_t cudaSubgridWorksetCreate(void *, void *, void *, void *, void *, void *);
}

static cudaExecutionContext_t new_green_context() {
    cudaDevResource whole = {}, part = {}, rest = {};
    cudaDevResourceDesc_t description = nullptr;
    cudaExecutionContext_t green = nullptr;
    unsigned groups = 1;
    SEE(cudaDeviceGetDevResource(0, &whole, cudaDevResourceTypeSm));
    SEE(cudaDevSmResourceSplitByCount(&part, &groups, &whole, &rest, 0, 16));
    heading(listed(groups, part.type, part.sm.smCount,
                   part.sm.smCount + rest.sm.smCount == whole.sm.smCount));
    SEE(cudaDevResourceGenerateDesc(&description, &part, 1));
    VALUE(primary_state());
    SEE(cudaGreenCtxCreate(&green, description, 0, 1));
    SEE(cudaGreenCtxCreate(&green, description, 1, 0));
    SEE(cudaGreenCtxCreate(nullptr, description, 0, 0));
    SEE(cudaGreenCtxCreate(&green, description, 0, 0));
    heading(listed(primary_state(), current_context() != nullptr));
    return green;
}

CASE(execution_contexts, NEEDS_GPU) {
    cudaExecutionContext_t green = new_green_context();
    cudaExecutionContext_t primary = nullptr;
    cudaExecutionContext_t again = nullptr;
    SEE(cudaDeviceGetExecutionCtx(&primary, 1));
    SEE(cudaDeviceGetExecutionCtx(nullptr, 0));
    SEE(cudaDeviceGetExecutionCtx(&primary, 0));
    SEE(cudaDeviceGetExecutionCtx(&again, 0));
    heading(listed(primary == again, current_context() != nullptr));
    int *out = reinterpret_cast<int *>(pinned_memory(sizeof(int)));
    for (cudaExecutionContext_t context : {primary, green, cudaExecutionContext_t{}}) {
        int device = -7;
        unsigned flags = 7;
        unsigned long long id = 0, own_id = 0;
        cudaStream_t stream = nullptr;
        cudaDevResource resource = {};
        cudaEvent_t event = new_event();
        SEE(cudaExecutionCtxGetDevice(&device, context));
        SEE(cudaExecutionCtxGetId(context, &id));
        SEE(cudaExecutionCtxGetDevResource(context, &resource, cudaDevResourceTypeSm));
        SEE(cudaExecutionCtxStreamCreate(&stream, context, 0, -1));
        MUST(cudaStreamGetFlags(stream, &flags));
        cudaDevResource of_stream = {};
        SEE(cudaStreamGetDevResource(stream, &of_stream, cudaDevResourceTypeSm));
        VALUE(of_stream.sm.smCount == 16);
        MUST(DRIVER(cuCtxGetId)(nullptr, &own_id));
        heading(listed(device, id != 0, id == own_id, resource.sm.smCount == 16, flags));
        launch_store(1, 1, 0, stream, out, static_cast<int>(flags) + 40);
        SEE(cudaExecutionCtxRecordEvent(context, event));
        SEE(cudaExecutionCtxWaitEvent(context, event));
        SEE(cudaExecutionCtxSynchronize(context));
        MUST(cudaStreamSynchronize(stream));
        VALUE(*out);

        cudaGraph_t graph = new_graph();
        cudaGraphNode_t node = nullptr;
        cudaGraphConditionalHandle handle = 0;
        cudaGraphNodeParams general = {};
        int value = 50;
        void *arguments[] = {&out, &value};
        SEE(cudaGraphConditionalHandleCreate_v2(&handle, new_graph(), context, 0, 0));
        general.type = cudaGraphNodeTypeKernel;
        general.kernel = {{const_cast<void *>(store_kernel)}, 1, 1, 0, arguments, nullptr, context,
                          cudaKernelFunctionTypeDeviceEntry};
        SEE(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &general));
        run_graph(graph);
        VALUE(*out);
        general = {};
        general.type = cudaGraphNodeTypeMemset;
        general.memset = {out, 0, 60, 4, 1, 1, context};
        SEE(cudaGraphAddNode(&node, new_graph(), nullptr, nullptr, 0, &general));
        general = {};
        general.type = cudaGraphNodeTypeHost;
        general.host = {do_nothing, nullptr, 0, context};
        SEE(cudaGraphAddNode(&node, new_graph(), nullptr, nullptr, 0, &general));
        general = {};
        general.type = cudaGraphNodeTypeEventRecord;
        general.eventRecord = {event, context};
        SEE(cudaGraphAddNode(&node, new_graph(), nullptr, nullptr, 0, &general));
    }
    SEE(cudaExecutionCtxDestroy(nullptr));
    SEE(cudaExecutionCtxDestroy(green));
}

CASE(kernel_function_types, NEEDS_GPU) {
    cudaKernel_t kernel = nullptr;
    cudaFunction_t function = nullptr;
    MUST(cudaGetKernel(&kernel, empty_kernel));
    MUST(cudaGetFuncBySymbol(&function, empty_kernel));
    for (void *entry : {const_cast<void *>(empty_kernel), static_cast<void *>(kernel),
                        static_cast<void *>(function)}) {
        std::string results;
        // With no type stated, 13.0 refuses a function, and that is the release that we follow.
        for (int type = entry == function; type < 5; type++) {
            cudaGraphNode_t node = nullptr;
            cudaGraphNodeParams general = {};
            general.type = cudaGraphNodeTypeKernel;
            general.kernel = {{entry}, 1,       1,       0,
                              nullptr, nullptr, nullptr, static_cast<cudaKernelFunctionType>(type)};
            results += listed(cudaGraphAddNode(&node, new_graph(), nullptr, nullptr, 0, &general));
        }
        heading(results);
    }
}

// The recording shows how each of these fails on a driver that is too old for it.
CASE(later_calls, PER_THREAD | NEEDS_GPU) {
    int version = 0;
    SEE(cudaRuntimeGetVersion(&version));
    char *device = device_memory(64);
    char *pinned = pinned_memory(64);
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t node = nullptr;
    cudaGraphNodeParams general = {};
    unsigned id = 0;
    unsigned long long tools_id = 0;
    size_t count = 0;
    MUST(cudaGraphAddEmptyNode(&node, graph, nullptr, 0));
    SEE(cudaGraphGetId(graph, &id));
    SEE(cudaGraphExecGetId(instantiate(graph), &id));
    SEE(cudaGraphNodeGetLocalId(node, &id));
    SEE(cudaGraphNodeGetToolsId(node, &tools_id));
    SEE(cudaGraphNodeGetContainingGraph(node, &graph));
    SEE(cudaGraphNodeGetParams(node, &general));
    SEE(cudaFuncGetParamCount(store_kernel, &count));
    SEE(cudaLaunchHostFunc_v2(stream, do_nothing, nullptr, cudaHostTaskBlocking));
    SEE(cudaLaunchHostFunc_v2(stream, do_nothing, nullptr, cudaHostTaskSpinWait));
    cudaMemcpyAttributes attributes = {cudaMemcpySrcAccessOrderStream, {}, {}, 0};
    cudaMemcpy3DBatchOp copy = {{cudaMemcpyOperandTypePointer, {}},
                                {cudaMemcpyOperandTypePointer, {}},
                                {8, 1, 1},
                                cudaMemcpySrcAccessOrderStream,
                                0};
    copy.src.op.ptr.ptr = pinned;
    copy.dst.op.ptr.ptr = device;
    SEE(cudaMemcpyWithAttributesAsync(device, pinned, 8, &attributes, stream));
    SEE(cudaMemcpy3DWithAttributesAsync(&copy, 0, stream));
    cudaMemLocation location = {};
    SEE(cudaMemGetLocationInfo(device, 64, 4 * KiB, 4 * KiB, &location));
    cudaDevResource whole = {}, part = {};
    cudaDevSmResourceGroupParams shape = {};
    shape.smCount = 16;
    SEE(cudaStreamGetDevResource(stream, &whole, cudaDevResourceTypeSm));
    SEE(cudaDeviceGetDevResource(0, &whole, cudaDevResourceTypeWorkqueueConfig));
    MUST(cudaDeviceGetDevResource(0, &whole, cudaDevResourceTypeSm));
    SEE(cudaDevSmResourceSplit(&part, 1, &whole, nullptr, 0, &shape));
    SEE(cudaStreamBeginRecaptureToGraph(stream, cudaStreamCaptureModeRelaxed, graph, nullptr));
    char scratch[6][KiB] = {};
    for (const auto create :
         {cudaSubgridCreate, cudaSubgridWorkerGridCreate, cudaSubgridWorksetCreate})
        SEE(create(scratch[0], scratch[1], scratch[2], scratch[3], scratch[4], scratch[5]));
}

CASE(later_calls_without_a_usable_driver, NO_DRIVER) {
    cudaExecutionContext_t context = nullptr;
    cudaDevResource resource = {};
    unsigned id = 0;
    size_t count = 0;
    SEE(cudaDeviceGetExecutionCtx(&context, 0));
    SEE(cudaDeviceGetDevResource(0, &resource, cudaDevResourceTypeSm));
    SEE(cudaGraphGetId(nullptr, &id));
    SEE(cudaFuncGetParamCount(empty_kernel, &count));
    SEE(cudaSubgridCreate(nullptr, nullptr, nullptr, nullptr, nullptr, nullptr));
    SEE(cudaFree(nullptr));
}

CASE(later_fields, NEEDS_GPU) {
    for (const int code : {10, 227, 917, 918, 919})
        heading(cudaGetErrorName(static_cast<cudaError_t>(code)));
    int named = 0;
    for (int code = 0; code <= 10000; code++)
        named += strncmp(cudaGetErrorName(static_cast<cudaError_t>(code)), "cuda", 4) == 0;
    VALUE(named);
    cudaFuncAttributes attributes;
    memset(&attributes, 0xee, sizeof attributes);
    SEE(cudaFuncGetAttributes(&attributes, empty_kernel));
    VALUE(attributes.deviceNodeUpdateStatus);
    SEE(cudaFuncSetAttribute(empty_kernel, cudaFuncAttributeSharedMemoryMode, 1));
    cudaArray_t array = nullptr;
    const cudaChannelFormatDesc planar = {8, 8, 8, 0, cudaChannelFormatKindUnsigned8Planar420};
    SEE(cudaMallocArray(&array, &planar, 16, 16, 0));

    void *to = device_memory(64);
    void *from = pinned_memory(64);
    size_t size = 64;
    size_t start = 0;
    cudaMemcpyAttributes how = {cudaMemcpySrcAccessOrderStream, {}, {}, 0};
    cudaGraphNode_t node = nullptr;
    cudaGraphNodeParams general = {};
    general.type = cudaGraphNodeTypeMemcpyBatch;
    general.memcpyBatch = {1, &to, &from, &size, &how, &start, 1, nullptr};
    SEE(cudaGraphAddNode(&node, new_graph(), nullptr, nullptr, 0, &general));
    general = {};
    general.type = cudaGraphNodeTypeHost;
    general.host = {do_nothing, nullptr, cudaHostTaskSpinWait, nullptr};
    SEE(cudaGraphAddNode(&node, new_graph(), nullptr, nullptr, 0, &general));
}

// This program is built with the shims, so their logic is checked here too.
CASE(shim_overloads, NEEDS_GPU) {
    int *out = nullptr;
    const cudaLaunchConfig_t config = {1, 1, 0, nullptr, nullptr, 0};
    SEE(cudaMallocHost(&out, sizeof *out));
    SEE(cudaLaunchKernelEx(&config,
                           reinterpret_cast<void (*)(int *, int)>(const_cast<void *>(store_kernel)),
                           out, 'a'));
    MUST(cudaDeviceSynchronize());
    VALUE(*out);
    for (const void *kernel : {store_kernel, bounded_kernel}) {
        for (const int limit : {0, 100, 700}) {
            int ours[2] = {}, drivers[2] = {};
            cudaFunction_t function = nullptr;
            MUST(cudaGetFuncBySymbol(&function, kernel));
            MUST(cudaOccupancyMaxPotentialBlockSize(&ours[0], &ours[1], kernel, 20 * KiB, limit));
            MUST(DRIVER(cuOccupancyMaxPotentialBlockSize)(&drivers[0], &drivers[1], function,
                                                          nullptr, 20 * KiB, limit));
            VALUE(ours[0] == drivers[0] && ours[1] == drivers[1]);
        }
    }
}
