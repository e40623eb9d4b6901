#include "every_call.h"
#include "kernels.h"

namespace {

const auto UP = cudaMemcpyHostToDevice;
const auto DOWN = cudaMemcpyDeviceToHost;
const auto ACROSS = cudaMemcpyDeviceToDevice;
char host[4 * KiB];

void device_calls(const Props &props, const Visitor &visit) {
    int device = 0;
    size_t size = sizeof host;

    const cudaDeviceProp wanted = {};
    cudaSharedMemConfig banks = cudaSharedMemBankSizeDefault;
    cudaAsyncCallbackHandle_t notification = nullptr;
    const void *table = nullptr;
    const cudaUUID_t unknown = {};
    CALL(cudaChooseDevice, &device, &wanted);
#if CUDART_VERSION >= 13000
    unsigned capability = 0;
    const cudaAtomicOperation operation = cudaAtomicOperationIntegerAdd;
    CALL(cudaDeviceGetHostAtomicCapabilities, &capability, &operation, 1, 0);
    CALL(cudaDeviceGetP2PAtomicCapabilities, &capability, &operation, 1, 0, 0);
#endif
    CALL(cudaDeviceGetNvSciSyncAttributes, nullptr, 0, 0);
    CALL(cudaDeviceGetTexture1DLinearMaxWidth, &size, &BYTE_4, 0);
    CALL(cudaDeviceGetSharedMemConfig, &banks);
    CALL(cudaDeviceSetSharedMemConfig, banks);
    CALL(cudaDeviceFlushGPUDirectRDMAWrites, cudaFlushGPUDirectRDMAWritesTargetCurrentDevice,
         cudaFlushGPUDirectRDMAWritesToOwner);
    CALL(
        cudaDeviceRegisterAsyncNotification, 0, [](auto *, void *, auto *) {}, nullptr,
        &notification);
    CALL(cudaDeviceUnregisterAsyncNotification, 0, notification);
#if CUDART_VERSION >= 13000
    cudaLogsCallbackHandle listener = nullptr;
    cudaLogIterator position = 0;
    CALL(cudaLogsRegisterCallback, [](void *, cudaLogLevel, char *, size_t) {}, nullptr, &listener);
    CALL(cudaLogsUnregisterCallback, listener);
    CALL(cudaLogsCurrent, &position, 0);
    CALL(cudaLogsDumpToFile, &position, "/dev/null", 0);
    size = sizeof host;
    CALL(cudaLogsDumpToMemory, &position, host, &size, 0);
#endif
    CALL(cudaGetExportTable, &table, &unknown);
    uint64_t bytes = 0;
    CALL(cudaDeviceGetGraphMemAttribute, 0, cudaGraphMemAttrUsedMemHigh, &bytes);
    bytes = 0;
    CALL(cudaDeviceSetGraphMemAttribute, 0, cudaGraphMemAttrUsedMemHigh, &bytes);
    CALL(cudaDeviceGraphMemTrim, 0);

    cudaMemPool_t pool = nullptr;
    cudaMemPoolPtrExportData exported = {};
    void *memory = nullptr;
#if CUDART_VERSION >= 13000
    cudaMemLocation location = ON_DEVICE;
    CALL(cudaMemGetDefaultMemPool, &pool, &location, cudaMemAllocationTypePinned);
    CALL(cudaMemGetMemPool, &pool, &location, cudaMemAllocationTypePinned);
    CALL(cudaMemSetMemPool, &location, cudaMemAllocationTypePinned, props.pool);
#endif
    CALL(cudaMemPoolExportToShareableHandle, &device, props.pool, cudaMemHandleTypeNone, 0);
    CALL(cudaMemPoolImportFromShareableHandle, &pool, nullptr, cudaMemHandleTypeNone, 0);
    CALL(cudaMemPoolExportPointer, &exported, props.device);
    CALL(cudaMemPoolImportPointer, &memory, props.pool, &exported);
}

void managed_calls(const Props &props, const Visitor &visit) {
    void *range = props.managed;
    size_t size = 4 * KiB;
    size_t value_size = sizeof(int);
    int value = 0;
    void *output = &value;
    cudaMemLocation location = ON_DEVICE;
    cudaMemRangeAttribute attribute = cudaMemRangeAttributeReadMostly;
    CALL(cudaMemAdvise, range, size, cudaMemAdviseSetPreferredLocation, location);
    CALL(cudaMemRangeGetAttribute, &value, sizeof value, attribute, range, size);
    CALL(cudaMemRangeGetAttributes, &output, &value_size, &attribute, 1, range, size);
    CALL(cudaMemPrefetchAsync, range, size, location, 0, props.stream);
#if CUDART_VERSION >= 13000
    size_t start = 0;
    CALL(cudaMemPrefetchBatchAsync, &range, &size, 1, &location, &start, 1, 0, props.stream);
    CALL(cudaMemDiscardBatchAsync, &range, &size, 1, 0, props.stream);
    CALL(cudaMemDiscardAndPrefetchBatchAsync, &range, &size, 1, &location, &start, 1, 0,
         props.stream);
#endif
}

void array_calls(const Props &props, const Visitor &visit) {
    cudaArray_t array = nullptr;
    cudaArray_t other = nullptr;
    cudaArray_t part = nullptr;
    cudaMipmappedArray_t mipmap = nullptr;
    cudaChannelFormatDesc format = BYTE_4;
    cudaArraySparseProperties sparse;
    cudaArrayMemoryRequirements requirements;
    CALL(cudaMallocArray, &array, &BYTE_4, 8, 8, cudaArraySurfaceLoadStore);
    CALL(cudaMalloc3DArray, &other, &BYTE_4, {8, 8, 0}, 0);
    CALL(cudaMallocMipmappedArray, &mipmap, &BYTE_4, {8, 8, 0}, 2, 0);
    CALL(cudaGetMipmappedArrayLevel, &part, mipmap, 1);
    CALL(cudaArrayGetInfo, &format, nullptr, nullptr, array);
    CALL(cudaGetChannelDesc, &format, array);
    CALL(cudaArrayGetPlane, &part, array, 0);
    CALL(cudaArrayGetSparseProperties, &sparse, array);
    CALL(cudaMipmappedArrayGetSparseProperties, &sparse, mipmap);
    CALL(cudaArrayGetMemoryRequirements, &requirements, array, 0);
    CALL(cudaMipmappedArrayGetMemoryRequirements, &requirements, mipmap, 0);

    CALL(cudaMemcpy2DToArray, array, 0, 0, host, 32, 32, 2, UP);
    CALL(cudaMemcpy2DToArrayAsync, array, 0, 0, host, 32, 32, 2, UP, props.stream);
    CALL(cudaMemcpy2DFromArray, host, 32, array, 0, 0, 32, 2, DOWN);
    CALL(cudaMemcpy2DFromArrayAsync, host, 32, array, 0, 0, 32, 2, DOWN, props.stream);
    CALL(cudaMemcpy2DArrayToArray, other, 0, 0, array, 0, 0, 32, 2, ACROSS);
    CALL(cudaMemcpyToArray, array, 0, 0, host, 32, UP);
    CALL(cudaMemcpyToArrayAsync, array, 0, 0, host, 32, UP, props.stream);
    CALL(cudaMemcpyFromArray, host, array, 0, 0, 32, DOWN);
    CALL(cudaMemcpyFromArrayAsync, host, array, 0, 0, 32, DOWN, props.stream);

    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {};
    cudaResourceViewDesc view = {};
    cudaTextureObject_t texture = 0;
    cudaSurfaceObject_t surface = 0;
    resource.res.array.array = array;
    CALL(cudaCreateTextureObject, &texture, &resource, &sampling, nullptr);
    CALL(cudaCreateSurfaceObject, &surface, &resource);
    CALL(cudaGetTextureObjectResourceDesc, &resource, texture);
    CALL(cudaGetTextureObjectTextureDesc, &sampling, texture);
    CALL(cudaGetTextureObjectResourceViewDesc, &view, texture);
    CALL(cudaGetSurfaceObjectResourceDesc, &resource, surface);
    CALL(cudaDestroyTextureObject, texture);
    CALL(cudaDestroySurfaceObject, surface);
    CALL(cudaFreeArray, array);
    CALL(cudaFreeMipmappedArray, mipmap);
}

void copy_calls(const Props &props, const Visitor &visit) {
    const cudaPitchedPtr near = {props.device, 16, 16, 2};
    const cudaPitchedPtr far = {props.pinned, 16, 16, 2};
    const cudaMemcpy3DParms box = {nullptr, {}, far, nullptr, {}, near, {8, 2, 2}, UP};
    const cudaMemcpy3DPeerParms across = {nullptr, {0, 0, 4}, near, 0,        nullptr,
                                          {},      near,      0,    {8, 2, 2}};
    cudaPitchedPtr made = {};
    CALL(cudaMalloc3D, &made, box.extent);
    CALL(cudaMemset3D, near, 0, box.extent);
    CALL(cudaMemset3DAsync, near, 0, box.extent, props.stream);
    CALL(cudaMemcpy3D, &box);
    CALL(cudaMemcpy3DAsync, &box, props.stream);
    CALL(cudaMemcpy3DPeer, &across);
    CALL(cudaMemcpy3DPeerAsync, &across, props.stream);

    const size_t size = 8;
    size_t start = 0;
    cudaMemcpyAttributes attributes = {cudaMemcpySrcAccessOrderStream, {}, {}, 0};
    cudaMemcpy3DBatchOp operation = {{cudaMemcpyOperandTypePointer, {}},
                                     {cudaMemcpyOperandTypePointer, {}},
                                     box.extent,
                                     cudaMemcpySrcAccessOrderStream,
                                     0};
    operation.src.op.ptr.ptr = props.pinned;
    operation.dst.op.ptr.ptr = props.device;
    CALL(cudaMemcpyBatchAsync, &props.device, &props.pinned, &size, 1, &attributes, &start, 1,
         props.stream);
    CALL(cudaMemcpy3DBatchAsync, 1, &operation, 0, props.stream);
}

void kernel_calls(const Visitor &visit) {
    const char *name = nullptr;
    size_t size = 0;
    int number = 0;
    unsigned count = 0;
    void *address = nullptr;
    cudaLibrary_t library = nullptr;
    cudaKernel_t kernel = nullptr;
    const cudaLaunchConfig_t config = {8, 32, 0, nullptr, nullptr, 0};
    CALL(cudaFuncGetName, &name, store_kernel);
    CALL(cudaFuncGetParamInfo, store_kernel, 0, &size, &size);
    CALL(cudaFuncSetSharedMemConfig, store_kernel, cudaSharedMemBankSizeDefault);
    CALL(cudaOccupancyAvailableDynamicSMemPerBlock, &size, store_kernel, 1, 32);
    CALL(cudaOccupancyMaxPotentialClusterSize, &number, store_kernel, &config);
    CALL(cudaOccupancyMaxActiveClusters, &number, store_kernel, &config);
    CALL(cudaLibraryLoadFromFile, &library, "/no/such/file", nullptr, nullptr, 0, nullptr, nullptr,
         0);
    CALL(cudaLibraryLoadData, &library, LIBRARY_PTX, nullptr, nullptr, 0, nullptr, nullptr, 0);
    CALL(cudaLibraryGetKernelCount, &count, library);
    CALL(cudaLibraryEnumerateKernels, &kernel, 1, library);
    CALL(cudaLibraryGetKernel, &kernel, library, "add");
    CALL(cudaKernelSetAttributeForDevice, kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 8,
         0);
    CALL(cudaLibraryGetGlobal, &address, &size, library, "plain");
    CALL(cudaLibraryGetManaged, &address, &size, library, "shared");
    CALL(cudaLibraryGetUnifiedFunction, &address, library, "add");
    CALL(cudaLibraryUnload, library);
}

void graph_calls(const Props &props, const Visitor &visit) {
    cudaGraph_t graph = nullptr;
    cudaGraph_t child = nullptr;
    cudaGraphExec_t exec = nullptr;
    cudaGraphNode_t kernel = nullptr, copy = nullptr, fill = nullptr, function = nullptr;
    cudaGraphNode_t nested = nullptr, record = nullptr, wait = nullptr, node = nullptr;
    cudaKernelNodeParams launch = {const_cast<void *>(empty_kernel), 1, 1, 0, nullptr, nullptr};
    cudaMemcpy3DParms box = {
        nullptr, {}, {props.pinned, 0, 0, 0}, nullptr, {}, {props.device, 0, 0, 0}, {4, 1, 1}, UP};
    cudaMemsetParams rows = {props.device, 0, 0, 1, 4, 1};
    cudaHostNodeParams callback = {do_nothing, nullptr};
    cudaGraphNodeParams general = {};
    cudaKernelNodeAttrValue value = {};
    cudaEvent_t event = nullptr;
    size_t count = 0;
    CALL(cudaGraphClone, &graph, props.graph);
    CALL(cudaGraphNodeFindInClone, &node, props.node, graph);
    CALL(cudaGraphDestroyNode, node);
    CALL(cudaGraphAddEmptyNode, &node, graph, nullptr, 0);
    CALL(cudaGraphAddKernelNode, &kernel, graph, nullptr, 0, &launch);
    CALL(cudaGraphKernelNodeGetParams, kernel, &launch);
    CALL(cudaGraphKernelNodeSetParams, kernel, &launch);
    CALL(cudaGraphKernelNodeGetAttribute, kernel, cudaKernelNodeAttributePriority, &value);
    CALL(cudaGraphKernelNodeSetAttribute, kernel, cudaKernelNodeAttributePriority, &value);
    CALL(cudaGraphKernelNodeCopyAttributes, kernel, kernel);
    CALL(cudaGraphAddDependencies, graph, &node, &kernel, nullptr, 1);
    CALL(cudaGraphGetEdges, graph, nullptr, nullptr, nullptr, &count);
    CALL(cudaGraphGetRootNodes, graph, nullptr, &count);
    CALL(cudaGraphNodeGetDependentNodes, node, nullptr, nullptr, &count);
    CALL(cudaGraphRemoveDependencies, graph, &node, &kernel, nullptr, 1);
    CALL(cudaGraphAddMemcpyNodeToSymbol, &copy, graph, nullptr, 0, counter_symbol, props.pinned, 4,
         0, UP);
    CALL(cudaGraphAddMemcpyNodeFromSymbol, &node, graph, nullptr, 0, props.pinned, counter_symbol,
         4, 0, DOWN);
    CALL(cudaGraphAddMemcpyNode1D, &copy, graph, nullptr, 0, props.device, props.pinned, 4, UP);
    CALL(cudaGraphAddMemcpyNode, &copy, graph, nullptr, 0, &box);
    CALL(cudaGraphMemcpyNodeGetParams, copy, &box);
    CALL(cudaGraphMemcpyNodeSetParams, copy, &box);
    CALL(cudaGraphMemcpyNodeSetParams1D, copy, props.device, props.pinned, 4, UP);
    CALL(cudaGraphMemcpyNodeSetParamsToSymbol, copy, counter_symbol, props.pinned, 4, 0, UP);
    CALL(cudaGraphMemcpyNodeSetParamsFromSymbol, node, props.pinned, counter_symbol, 4, 0, DOWN);
    CALL(cudaGraphAddMemsetNode, &fill, graph, nullptr, 0, &rows);
    CALL(cudaGraphMemsetNodeGetParams, fill, &rows);
    CALL(cudaGraphMemsetNodeSetParams, fill, &rows);
    CALL(cudaGraphAddHostNode, &function, graph, nullptr, 0, &callback);
    CALL(cudaGraphHostNodeGetParams, function, &callback);
    CALL(cudaGraphHostNodeSetParams, function, &callback);
    CALL(cudaGraphAddChildGraphNode, &nested, graph, nullptr, 0, props.graph);
    CALL(cudaGraphChildGraphNodeGetGraph, nested, &child);
    CALL(cudaGraphAddEventRecordNode, &record, graph, nullptr, 0, props.event);
    CALL(cudaGraphEventRecordNodeGetEvent, record, &event);
    CALL(cudaGraphEventRecordNodeSetEvent, record, props.event);
    CALL(cudaGraphAddEventWaitNode, &wait, graph, nullptr, 0, props.event);
    CALL(cudaGraphEventWaitNodeGetEvent, wait, &event);
    CALL(cudaGraphEventWaitNodeSetEvent, wait, props.event);
    general.type = cudaGraphNodeTypeHost;
    general.host.fn = do_nothing;
    CALL(cudaGraphAddNode, &function, graph, nullptr, nullptr, 0, &general);
    CALL(cudaGraphNodeSetParams, function, &general);

    cudaGraphInstantiateParams how = {};
    cudaGraphExecUpdateResultInfo outcome = {};
    unsigned long long flags = 0;
    unsigned enabled = 0;
    CALL(cudaGraphInstantiateWithParams, &exec, graph, &how);
    CALL(cudaGraphExecGetFlags, exec, &flags);
    CALL(cudaGraphExecUpdate, exec, graph, &outcome);
    CALL(cudaGraphNodeGetEnabled, exec, kernel, &enabled);
    CALL(cudaGraphNodeSetEnabled, exec, kernel, 1);
    CALL(cudaGraphExecNodeSetParams, exec, function, &general);
    CALL(cudaGraphExecKernelNodeSetParams, exec, kernel, &launch);
    CALL(cudaGraphExecMemcpyNodeSetParams, exec, copy, &box);
    CALL(cudaGraphExecMemcpyNodeSetParams1D, exec, copy, props.device, props.pinned, 4, UP);
    CALL(cudaGraphExecMemcpyNodeSetParamsToSymbol, exec, copy, counter_symbol, props.pinned, 4, 0,
         UP);
    CALL(cudaGraphExecMemcpyNodeSetParamsFromSymbol, exec, node, props.pinned, counter_symbol, 4, 0,
         DOWN);
    CALL(cudaGraphExecMemsetNodeSetParams, exec, fill, &rows);
    CALL(cudaGraphExecHostNodeSetParams, exec, function, &callback);
    CALL(cudaGraphExecChildGraphNodeSetParams, exec, nested, props.graph);
    CALL(cudaGraphExecEventRecordNodeSetEvent, exec, record, props.event);
    CALL(cudaGraphExecEventWaitNodeSetEvent, exec, wait, props.event);

    cudaMemAllocNodeParams allocation = {};
    cudaGraphConditionalHandle handle = 0;
    cudaUserObject_t object = nullptr;
    allocation.poolProps.allocType = cudaMemAllocationTypePinned;
    allocation.poolProps.location = ON_DEVICE;
    allocation.bytesize = 64;
    CALL(cudaGraphAddMemAllocNode, &node, graph, nullptr, 0, &allocation);
    CALL(cudaGraphMemAllocNodeGetParams, node, &allocation);
    CALL(cudaGraphAddMemFreeNode, &fill, graph, &node, 1, allocation.dptr);
    CALL(cudaGraphMemFreeNodeGetParams, fill, &allocation.dptr);
    CALL(cudaGraphConditionalHandleCreate, &handle, graph, 0, 0);
    CALL(cudaUserObjectCreate, &object, host, do_nothing, 1, cudaUserObjectNoDestructorSync);
    CALL(cudaUserObjectRetain, object, 1);
    CALL(cudaGraphRetainUserObject, graph, object, 1, 0);
    CALL(cudaGraphReleaseUserObject, graph, object, 1);
    CALL(cudaUserObjectRelease, object, 1);
}

} // namespace

void every_further_call(const Props &props, const Visitor &visit) {
    device_calls(props, visit);
    managed_calls(props, visit);
    array_calls(props, visit);
    copy_calls(props, visit);
    kernel_calls(visit);
    graph_calls(props, visit);
#if CUDART_VERSION < 13000
    every_old_call(props, visit);
#endif
}
