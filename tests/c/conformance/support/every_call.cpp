#include "every_call.h"

#include "kernels.h"

// NVIDIA's header for these two would clash with our own, which the sweep of arguments uses.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

namespace {

constexpr size_t SIZE = 4 * KiB;

void ignore_status(cudaStream_t /*stream*/, cudaError_t /*status*/, void * /*data*/) {}

void device_calls(const Visitor &visit) {
    int number = 0;
    unsigned flags = 0;
    size_t size = 0;
    char bus_id[32] = "";
    void *address = nullptr;
    cudaDeviceProp properties;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    CALL(cudaPeekAtLastError);
    CALL(cudaRuntimeGetVersion, &number);
    CALL(cudaDriverGetVersion, &number);
    CALL(cudaGetDriverEntryPoint, "cuInit", &address, 0, nullptr);
    CALL(cudaGetDriverEntryPointByVersion, "cuInit", &address, 12000, 0, nullptr);
    CALL(cudaGetDeviceCount, &number);
    CALL(cudaGetDevice, &number);
    CALL(cudaGetDeviceFlags, &flags);
    CALL(cudaGetDeviceProperties, &properties, 0);
    CALL(cudaDeviceGetAttribute, &number, cudaDevAttrWarpSize, 0);
    CALL(cudaDeviceGetPCIBusId, bus_id, sizeof bus_id, 0);
    CALL(cudaDeviceGetByPCIBusId, &number, bus_id);
    CALL(cudaDeviceGetLimit, &size, cudaLimitStackSize);
    CALL(cudaDeviceSetLimit, cudaLimitStackSize, 1024);
    CALL(cudaDeviceGetCacheConfig, &cache);
    CALL(cudaDeviceSetCacheConfig, cudaFuncCachePreferNone);
    CALL(cudaDeviceGetStreamPriorityRange, &number, &number);
    CALL(cudaCtxResetPersistingL2Cache);
    CALL(cudaDeviceCanAccessPeer, &number, 0, 0);
    CALL(cudaDeviceGetP2PAttribute, &number, cudaDevP2PAttrAccessSupported, 0, 0);
    CALL(cudaDeviceEnablePeerAccess, 0, 0);
    CALL(cudaDeviceDisablePeerAccess, 0);
    CALL(cudaProfilerStart);
    CALL(cudaProfilerStop);
    CALL(cudaDeviceSynchronize);
}

void memory_calls(const Props &props, const Visitor &visit) {
    static char *const pages = pageable_memory(SIZE);
    void *memory = nullptr;
    size_t size = 0;
    unsigned flags = 0;
    cudaPointerAttributes attributes;
    CALL(cudaMemGetInfo, &size, &size);
    CALL(cudaPointerGetAttributes, &attributes, props.device);
    CALL(cudaHostGetDevicePointer, &memory, props.pinned, 0);
    CALL(cudaHostGetFlags, &flags, props.pinned);
    memory = nullptr;
    CALL_ON("0 bytes", cudaMalloc, &memory, 0);
    CALL_ON("null", cudaFree, nullptr);
    CALL(cudaMallocPitch, &memory, &size, 100, 4);
    CALL(cudaMallocManaged, &memory, SIZE, cudaMemAttachGlobal);
    CALL(cudaMalloc, &memory, SIZE);
    CALL(cudaFree, memory);
    memory = nullptr;
    CALL(cudaMallocHost, &memory, SIZE);
    CALL(cudaHostAlloc, &memory, SIZE, cudaHostAllocPortable);
    CALL(cudaFreeHost, memory);
    CALL(cudaHostRegister, pages, SIZE, 0);
    CALL(cudaHostUnregister, pages);

    cudaIpcMemHandle_t memory_handle = {};
    cudaIpcEventHandle_t event_handle = {};
    cudaEvent_t event = nullptr;
    CALL(cudaIpcOpenMemHandle, &memory, memory_handle, cudaIpcMemLazyEnablePeerAccess);
    CALL(cudaIpcOpenEventHandle, &event, event_handle);
    CALL(cudaIpcCloseMemHandle, pages);
    CALL(cudaIpcGetMemHandle, &memory_handle, props.device);
    CALL(cudaIpcGetEventHandle, &event_handle, props.shared_event);
}

void pool_calls(const Props &props, const Visitor &visit) {
    void *memory = nullptr;
    uint64_t value = 0;
    cudaMemPool_t pool = nullptr;
    cudaMemLocation location = ON_DEVICE;
    const cudaMemAccessDesc access = {location, cudaMemAccessFlagsProtReadWrite};
    cudaMemAccessFlags granted = cudaMemAccessFlagsProtNone;
    cudaMemPoolProps recipe = {};
    recipe.allocType = cudaMemAllocationTypePinned;
    recipe.location = location;
    CALL(cudaDeviceGetDefaultMemPool, &pool, 0);
    CALL(cudaDeviceGetMemPool, &pool, 0);
    CALL(cudaDeviceSetMemPool, 0, props.pool);
    CALL(cudaMemPoolSetAttribute, props.pool, cudaMemPoolAttrReleaseThreshold, &value);
    CALL(cudaMemPoolGetAttribute, props.pool, cudaMemPoolAttrReleaseThreshold, &value);
    CALL(cudaMemPoolSetAccess, props.pool, &access, 1);
    CALL(cudaMemPoolGetAccess, &granted, props.pool, &location);
    CALL(cudaMemPoolTrimTo, props.pool, 0);
    CALL(cudaMallocFromPoolAsync, &memory, SIZE, props.pool, props.stream);
    CALL(cudaMallocAsync, &memory, SIZE, props.stream);
    CALL(cudaFreeAsync, memory, props.stream);
    pool = nullptr;
    CALL(cudaMemPoolCreate, &pool, &recipe);
    CALL(cudaMemPoolDestroy, pool);
}

void copy_calls(const Props &props, const Visitor &visit) {
    static char host[SIZE];
    const cudaMemcpyKind up = cudaMemcpyHostToDevice;
    const cudaMemcpyKind down = cudaMemcpyDeviceToHost;
    void *address = nullptr;
    size_t size = 0;
    // Work in unordered streams must not share bytes.
    size_t used = 0;
    const auto fresh = [&] {
        return props.device ? static_cast<char *>(props.device) + 128 * used++ : nullptr;
    };
    CALL(cudaMemcpy, fresh(), host, 64, up);
    CALL_ON("host to host", cudaMemcpy, host + 64, host, 64, cudaMemcpyHostToHost);
    CALL_ON("0 bytes", cudaMemcpy, fresh(), host, 0, up);
    CALL(cudaMemcpyAsync, fresh(), host, 64, up, props.stream);
    CALL(cudaMemcpy2D, fresh(), 64, host, 64, 32, 2, up);
    CALL(cudaMemcpy2DAsync, fresh(), 64, host, 64, 32, 2, up, props.stream);
    CALL(cudaMemcpyPeer, fresh(), 0, fresh(), 0, 64);
    CALL(cudaMemcpyPeerAsync, fresh(), 0, fresh(), 0, 64, props.stream);
    CALL(cudaMemset, fresh(), 0, 64);
    CALL(cudaMemsetAsync, fresh(), 0, 64, props.stream);
    CALL(cudaMemset2D, fresh(), 64, 0, 32, 2);
    CALL(cudaMemset2DAsync, fresh(), 64, 0, 32, 2, props.stream);
    CALL(cudaGetSymbolAddress, &address, counter_symbol);
    CALL(cudaGetSymbolSize, &size, counter_symbol);
    CALL(cudaMemcpyToSymbol, counter_symbol, host, 4, 0, up);
    CALL(cudaMemcpyFromSymbol, host, counter_symbol, 4, 0, down);
    CALL(cudaMemcpyToSymbolAsync, counter_symbol, host, 4, 0, up, props.stream);
    CALL(cudaMemcpyFromSymbolAsync, host, counter_symbol, 4, 0, down, props.stream);
}

void stream_calls(const Props &props, const Visitor &visit) {
    int number = 0;
    unsigned flags = 0;
    unsigned long long id = 0;
    cudaStream_t stream = nullptr;
    cudaStreamAttrValue value = {};
    CALL(cudaStreamCreate, &stream);
    CALL(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
    CALL(cudaStreamCreateWithPriority, &stream, cudaStreamNonBlocking, -1);
    CALL(cudaStreamCopyAttributes, stream, props.stream);
    CALL(cudaStreamDestroy, stream);
    CALL(cudaStreamGetFlags, props.stream, &flags);
    CALL(cudaStreamGetPriority, props.stream, &number);
    CALL(cudaStreamGetDevice, props.stream, &number);
    CALL(cudaStreamGetId, props.stream, &id);
    CALL(cudaStreamGetAttribute, props.stream, cudaStreamAttributePriority, &value);
    CALL(cudaStreamSetAttribute, props.stream, cudaStreamAttributePriority, &value);
    CALL(cudaStreamAttachMemAsync, props.stream, props.managed, 0, cudaMemAttachGlobal);
    CALL(cudaStreamAddCallback, props.stream, ignore_status, nullptr, 0);
    CALL(cudaLaunchHostFunc, props.stream, do_nothing, nullptr);
    CALL(cudaStreamWaitEvent, props.stream, props.event, 0);
    CALL(cudaStreamSynchronize, props.stream);
    CALL(cudaStreamQuery, props.stream);
    CALL_ON("default stream", cudaStreamSynchronize, nullptr);
    CALL_ON("default stream", cudaStreamGetFlags, nullptr, &flags);
}

void event_calls(const Props &props, const Visitor &visit) {
    float elapsed = 0;
    cudaEvent_t event = nullptr;
    CALL(cudaEventCreate, &event);
    CALL(cudaEventCreateWithFlags, &event, cudaEventDisableTiming);
    CALL(cudaEventDestroy, event);
    CALL(cudaEventQuery, props.event);
    CALL(cudaEventElapsedTime, &elapsed, props.event, props.event);
    CALL(cudaEventRecord, props.event, props.stream);
    CALL(cudaEventRecordWithFlags, props.event, props.stream, 0);
    CALL(cudaEventSynchronize, props.event);
}

void graph_calls(const Props &props, const Visitor &visit) {
    const cudaStreamCaptureMode relaxed = cudaStreamCaptureModeRelaxed;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t exec = nullptr;
    cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
    size_t count = 0;
    CALL(cudaThreadExchangeStreamCaptureMode, &mode);
    CALL(cudaStreamBeginCapture, props.stream, relaxed);
    CALL(cudaStreamIsCapturing, props.stream, &status);
    CALL(cudaStreamGetCaptureInfo, props.stream, &status, nullptr, nullptr, nullptr, nullptr,
         nullptr);
    CALL(cudaStreamUpdateCaptureDependencies, props.stream, nullptr, nullptr, 0, 0);
    CALL(cudaStreamEndCapture, props.stream, &graph);
    CALL(cudaGraphCreate, &graph, 0);
    CALL(cudaStreamBeginCaptureToGraph, props.stream, graph, nullptr, nullptr, 0, relaxed);
    CALL(cudaStreamEndCapture, props.stream, &graph);
    CALL(cudaGraphDestroy, graph);
    CALL(cudaGraphGetNodes, props.graph, nullptr, &count);
    CALL(cudaGraphNodeGetType, props.node, &type);
    CALL(cudaGraphNodeGetDependencies, props.node, nullptr, nullptr, &count);
    CALL(cudaGraphDebugDotPrint, props.graph, "/dev/null", 0);
    CALL(cudaGraphInstantiate, &exec, props.graph, 0);
    CALL(cudaGraphInstantiateWithFlags, &exec, props.graph, 0);
    CALL(cudaGraphExecDestroy, exec);
    CALL(cudaGraphUpload, props.exec, props.stream);
    CALL(cudaGraphLaunch, props.exec, props.stream);
}

void kernel_calls(const Props &props, const Visitor &visit) {
    int number = 0;
    cudaKernel_t kernel = nullptr;
    cudaFunction_t function = nullptr;
    cudaFuncAttributes attributes;
    const cudaLaunchConfig_t config = {1, 1, 0, props.stream, nullptr, 0};
    CALL(cudaGetKernel, &kernel, empty_kernel);
    CALL(__cudaGetKernel, &kernel, empty_kernel);
    CALL(cudaGetFuncBySymbol, &function, empty_kernel);
    CALL(cudaFuncGetAttributes, &attributes, empty_kernel);
    CALL(cudaFuncSetAttribute, empty_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024);
    CALL(cudaFuncSetCacheConfig, empty_kernel, cudaFuncCachePreferNone);
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, &number, empty_kernel, 32, 0);
    CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, &number, empty_kernel, 32, 0, 0);
    CALL(cudaLaunchKernel, empty_kernel, 1, 1, nullptr, 0, props.stream);
    CALL(cudaLaunchKernelExC, &config, empty_kernel, nullptr);
    CALL(cudaLaunchCooperativeKernel, empty_kernel, 1, 1, nullptr, 0, props.stream);
    visit("<<<>>>", [&]() -> int {
        launch_store(1, 1, 0, props.stream, static_cast<int *>(props.device), 1);
        return cudaPeekAtLastError();
    });
}

} // namespace

Props make_props() {
    Props props;
    props.device = device_memory(SIZE);
    props.pinned = pinned_memory(SIZE);
    props.managed = managed_memory(SIZE);
    props.stream = new_stream(cudaStreamNonBlocking);
    props.event = new_event();
    props.shared_event = new_event(cudaEventInterprocess | cudaEventDisableTiming);
    size_t count = 1;
    MUST(cudaStreamBeginCapture(props.stream, cudaStreamCaptureModeGlobal));
    MUST(cudaMemsetAsync(props.device, 0, SIZE, props.stream));
    MUST(cudaStreamEndCapture(props.stream, &props.graph));
    MUST(cudaGraphGetNodes(props.graph, &props.node, &count));
    MUST(cudaGraphInstantiate(&props.exec, props.graph, 0));
    MUST(cudaDeviceGetDefaultMemPool(&props.pool, 0));
    MUST(cudaEventRecord(props.event, props.stream));
    MUST(cudaDeviceSynchronize());
    return props;
}

void every_call(const Props &props, const Visitor &visit) {
    device_calls(visit);
    memory_calls(props, visit);
    pool_calls(props, visit);
    copy_calls(props, visit);
    stream_calls(props, visit);
    event_calls(props, visit);
    graph_calls(props, visit);
    kernel_calls(props, visit);
    // Last, because they change the thread's binding.
    CALL(cudaInitDevice, 0, 0, 0);
    CALL(cudaSetDeviceFlags, 0);
    CALL(cudaSetDevice, 0);
    CALL(cudaSetValidDevices, nullptr, 0);
}
