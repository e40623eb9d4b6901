// Functions that CUDA 13 dropped, or gave another signature.
#include "graphs.h"
#include "kernels.h"
#include "oldest.h"
#include "timeline_semaphore.h"

#include <cstring>

CASE(old_thread_functions, PORTABLE) {
    size_t size = 0;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    SEE(cudaThreadExit());
    VALUE(primary_state());
    SEE(cudaThreadSetLimit(cudaLimitMallocHeapSize, 16 * MiB));
    MUST(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
    VALUE(size);
    MUST(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 * MiB));
    SEE(cudaThreadGetLimit(&size, cudaLimitMallocHeapSize));
    VALUE(size);
    SEE(cudaThreadGetLimit(nullptr, cudaLimitMallocHeapSize));
    SEE(cudaThreadSetCacheConfig(cudaFuncCachePreferL1));
    SEE(cudaThreadGetCacheConfig(&cache));
    VALUE(cache);
    SEE_WAIT(new_stream(), BRIEF, cudaThreadSynchronize());
    SEE(cudaThreadExit());
    VALUE(primary_state());
    VALUE(current_context() != nullptr);
    CUcontext own = new_user_context();
    void *memory = device_memory(16);
    SEE(cudaThreadExit());
    VALUE(current_context() == own);
    SEE(cudaFree(memory));
}

CASE(old_doubles, PORTABLE) {
    double third = 1.0 / 3;
    SEE(cudaSetDoubleForDevice(&third));
    VALUE(third == 1.0 / 3);
    SEE(cudaSetDoubleForHost(&third));
    VALUE(third == 1.0 / 3);
    VALUE(primary_state());
    SEE(cudaSetDoubleForDevice(nullptr));
    SEE(cudaSetDoubleForHost(nullptr));
}

CASE(old_graph_edges, NEEDS_GPU) {
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t nodes[3] = {};
    cudaGraphNode_t from[3] = {};
    cudaGraphNode_t to[3] = {};
    cudaGraphNodeParams kernel = {};
    kernel.type = cudaGraphNodeTypeKernel;
    kernel.kernel = {const_cast<void *>(empty_kernel), 1, 1, 0, nullptr, nullptr};
    const auto see_edges = [&] {
        size_t count = 3;
        SEE(cudaGraphGetEdges(graph, from, to, &count));
        heading(listed(count, from[0] == nodes[0], to[0] == nodes[1], !to[2]));
        count = 3;
        SEE(cudaGraphNodeGetDependencies(nodes[1], from, &count));
        heading(listed(count, from[0] == nodes[0]));
        count = 3;
        SEE(cudaGraphNodeGetDependentNodes(nodes[1], to, &count));
        heading(listed(count, to[0] == nodes[2]));
    };
    SEE(cudaGraphAddNode(&nodes[0], graph, nullptr, 0, &kernel));
    SEE(cudaGraphAddNode(&nodes[1], graph, nodes, 1, &kernel));
    SEE(cudaGraphAddNode(&nodes[2], graph, nullptr, 0, &kernel));
    SEE(cudaGraphAddDependencies(graph, &nodes[1], &nodes[2], 1));
    see_edges();
    run_graph(graph);
    SEE(cudaGraphAddDependencies(graph, &nodes[1], &nodes[2], 1));
    SEE(cudaGraphRemoveDependencies(graph, &nodes[1], &nodes[2], 1));
    SEE(cudaGraphRemoveDependencies(graph, &nodes[1], &nodes[2], 1));
    see_edges();
    heading("an edge with data, which these forms cannot tell");
    const cudaGraphEdgeData early = {
        cudaGraphKernelNodePortProgrammatic, 0, cudaGraphDependencyTypeProgrammatic, {}};
    MUST(cudaGraphAddDependencies_v2(graph, &nodes[1], &nodes[2], &early, 1));
    see_edges();
    SEE(cudaGraphRemoveDependencies(graph, &nodes[1], &nodes[2], 1));
    SEE(cudaGraphAddDependencies(graph, nullptr, nullptr, 0));
    SEE(cudaGraphAddDependencies(graph, nullptr, nullptr, 1));
    SEE(cudaGraphGetEdges(graph, from, to, nullptr));
    SEE(cudaGraphAddNode(&nodes[0], graph, nullptr, 0, nullptr));

    cudaGraphNodeParams allocation = {};
    allocation.type = cudaGraphNodeTypeMemAlloc;
    allocation.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
    allocation.alloc.poolProps.location = ON_DEVICE;
    allocation.alloc.bytesize = 64;
    SEE(cudaGraphAddNode(&nodes[0], graph, nullptr, 0, &allocation));
    VALUE(allocation.alloc.dptr != nullptr);
}

CASE(old_capture_forms, PER_THREAD | NEEDS_GPU) {
    cudaStream_t stream = new_stream();
    char *device = device_memory(64);
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusInvalidated;
    unsigned long long ids[2] = {};
    cudaGraph_t graph = nullptr;
    const cudaGraphNode_t *last = nullptr;
    size_t count = 7;
    SEE(oldest_capture_info(stream, &status, &ids[0]));
    VALUE(status);
    SEE(cudaStreamUpdateCaptureDependencies(stream, nullptr, 0, 0));
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    MUST(cudaMemsetAsync(device, 1, 64, stream));
    SEE(oldest_capture_info(stream, &status, &ids[0]));
    SEE(cudaStreamGetCaptureInfo(stream, &status, &ids[1], &graph, &last, &count));
    heading(listed(status, ids[0] == ids[1], count, last[0] == nodes_of(graph)[0]));
    SEE(oldest_capture_info(nullptr, &status, nullptr));
    SEE(cudaStreamGetCaptureInfo(nullptr, &status));
    SEE(oldest_capture_info(stream, nullptr, nullptr));
    SEE(cudaStreamGetCaptureInfo(stream, nullptr));
    cudaGraphNode_t first = last[0];
    SEE(cudaStreamUpdateCaptureDependencies(stream, nullptr, 0, cudaStreamSetCaptureDependencies));
    MUST(cudaMemsetAsync(device, 2, 64, stream));
    SEE(cudaStreamUpdateCaptureDependencies(stream, &first, 1, cudaStreamAddCaptureDependencies));
    SEE(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &last, &count));
    VALUE(count);
    SEE(cudaStreamUpdateCaptureDependencies(stream, &first, 1, 9));
    SEE(cudaStreamEndCapture(stream, &graph));
}

CASE(old_managed_advice, PER_THREAD | NEEDS_GPU) {
    constexpr size_t SIZE = 2 * MiB;
    void *memory = managed_memory(SIZE);
    const auto attribute = [&](cudaMemRangeAttribute which) {
        int value = 77;
        MUST(cudaMemRangeGetAttribute(&value, sizeof value, which, memory, SIZE));
        return value;
    };
    for (const int device : {0, cudaCpuDeviceId, cudaInvalidDeviceId, 1}) {
        VALUE(device);
        SEE(cudaMemAdvise(memory, SIZE, cudaMemAdviseSetPreferredLocation, device));
        VALUE(attribute(cudaMemRangeAttributePreferredLocation));
        SEE(cudaMemAdvise(memory, SIZE, cudaMemAdviseUnsetReadMostly, device));
        SEE(cudaMemPrefetchAsync(memory, SIZE, device, nullptr));
        VALUE(attribute(cudaMemRangeAttributeLastPrefetchLocation));
    }
    SEE(cudaMemAdvise(memory, SIZE, static_cast<cudaMemoryAdvise>(99), 0));
    SEE(cudaMemPrefetchAsync(memory, 0, 0, nullptr));
    SEE(cudaMemPrefetchAsync(nullptr, SIZE, 0, nullptr));
}

CASE(old_batches_name_the_failure, PER_THREAD | NEEDS_GPU) {
    char *host = pinned_memory(KiB);
    char *device = device_memory(KiB);
    void *to[] = {device, device + 100};
    void *from[] = {host, host};
    size_t sizes[] = {50, 50};
    size_t start = 0;
    size_t failed = 7;
    cudaMemcpyAttributes attributes = {cudaMemcpySrcAccessOrderStream, {}, {}, 0};
    cudaMemcpy3DBatchOp boxes[2] = {};
    for (cudaMemcpy3DBatchOp &box : boxes) {
        box.src.type = box.dst.type = cudaMemcpyOperandTypePointer;
        box.src.op.ptr.ptr = host;
        box.dst.op.ptr.ptr = device;
        box.extent = {8, 1, 1};
        box.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    }
    cudaStream_t stream = new_stream();
    for (size_t *output : {&failed, &failed, static_cast<size_t *>(nullptr)}) {
        SEE(cudaMemcpyBatchAsync(to, from, sizes, 2, &attributes, &start, 1, output, stream));
        VALUE(failed);
        failed = 7;
        SEE(cudaMemcpy3DBatchAsync(2, boxes, output, 0, stream));
        VALUE(failed);
        to[1] = boxes[1].dst.op.ptr.ptr = nullptr;
    }
    SEE(cudaMemcpyBatchAsync(to, from, sizes, 1, &attributes, &start, 1, nullptr, stream));
    SEE(cudaMemcpyBatchAsync(to, from, sizes, 1, &attributes, &start, 1, &failed, nullptr));
    VALUE(failed);
}

CASE(old_semaphore_parameters, PER_THREAD | NEEDS_GPU) {
    const TimelineSemaphore timelines[2];
    cudaExternalSemaphore_t semaphores[2] = {};
    cudaExternalSemaphoreSignalParams_v1 signals[2] = {};
    cudaExternalSemaphoreWaitParams_v1 waits[2] = {};
    for (int i = 0; i < 2; i++) {
        cudaExternalSemaphoreHandleDesc handle = {};
        handle.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
        handle.handle.fd = timelines[i].descriptor();
        MUST(cudaImportExternalSemaphore(&semaphores[i], &handle));
        signals[i].params.fence.value = waits[i].params.fence.value = 5 + i;
    }
    SEE(oldest_signal(semaphores, signals, 2, nullptr));
    SEE(oldest_wait(semaphores, waits, 2, nullptr));
    MUST(cudaDeviceSynchronize());
    heading(listed(timelines[0].value(), timelines[1].value()));
    signals[1].flags = waits[1].flags = 99;
    SEE(oldest_signal(semaphores, signals, 2, nullptr));
    SEE(oldest_wait(semaphores, waits, 2, nullptr));
    SEE(oldest_signal(semaphores, nullptr, 2, nullptr));
    SEE(oldest_wait(semaphores, nullptr, 2, nullptr));
    SEE(oldest_signal(semaphores, signals, 0, nullptr));
}

CASE(old_elapsed_time, PORTABLE) {
    cudaStream_t stream = new_stream();
    cudaEvent_t start = new_event();
    cudaEvent_t end = new_event();
    float times[2] = {-1, -2};
    SEE(cudaEventElapsedTime(&times[0], start, end));
    MUST(cudaEventRecord(start, stream));
    {
        const Gate gate(stream);
        MUST(cudaEventRecord(end, stream));
        SEE(cudaEventElapsedTime(&times[0], start, end));
    }
    MUST(cudaEventSynchronize(end));
    SEE(cudaEventElapsedTime(&times[0], start, end));
    MUST(cudaEventElapsedTime_v2(&times[1], start, end));
    VALUE(times[0] == times[1]);
    SEE(cudaEventElapsedTime(nullptr, start, end));
    SEE(cudaEventElapsedTime(&times[0], nullptr, end));
}

CASE(old_launch_on_several_devices, PER_THREAD | NEEDS_GPU) {
    int *out = reinterpret_cast<int *>(pinned_memory(sizeof(int)));
    int value = 21;
    void *arguments[] = {&out, &value};
    cudaLaunchParams launches[2] = {
        {const_cast<void *>(store_kernel), 1, 1, arguments, 0, new_stream()}};
    launches[1] = launches[0];
    const auto see_with = [&](const char *change, const auto &apply) {
        cudaLaunchParams changed = launches[0];
        apply(changed);
        SEE_AS(change, cudaLaunchCooperativeKernelMultiDevice(&changed, 1, 0));
    };
    for (const unsigned flags : {0, 1, 2, 3, 4}) {
        value++;
        SEE(cudaLaunchCooperativeKernelMultiDevice(launches, 1, flags));
        MUST(cudaDeviceSynchronize());
        VALUE(*out);
    }
    SEE(cudaLaunchCooperativeKernelMultiDevice(launches, 2, 0));
    SEE(cudaLaunchCooperativeKernelMultiDevice(launches, 0, 0));
    SEE(cudaLaunchCooperativeKernelMultiDevice(nullptr, 1, 0));
    see_with("null stream", [](auto &launch) { launch.stream = nullptr; });
    see_with("legacy stream", [](auto &launch) { launch.stream = cudaStreamLegacy; });
    see_with("null kernel", [](auto &launch) { launch.func = nullptr; });
    see_with("no kernel", [](auto &launch) { launch.func = const_cast<void *>(table_symbol); });
    see_with("zero grid", [](auto &launch) { launch.gridDim = 0; });
    see_with("1025 threads", [](auto &launch) { launch.blockDim = 1025; });
    see_with("too many blocks", [](auto &launch) { launch.gridDim = 1 << 20; });
    see_with("1 MiB shared", [](auto &launch) { launch.sharedMem = MiB; });
}

CASE(launch_shapes, NEEDS_GPU) {
    const std::pair<dim3, dim3> shapes[] = {
        {1, 128},       {1, {1, 1, 65}},    {1, {32, 33}}, {1, {65536, 65536}}, {1U << 31, 1},
        {{1, 1, 0}, 1}, {{1, 1, 70000}, 1}, {1, {1, 0}},   {1, {1, 1, 64}}};
    for (const auto &[grid, block] : shapes) {
        heading(listed(grid.x, grid.y, grid.z, block.x, block.y, block.z));
        const cudaLaunchConfig_t config = {grid, block, 0, nullptr, nullptr, 0};
        cudaGraphNode_t node = nullptr;
        for (const void *entry : {empty_kernel, bounded_kernel}) {
            const cudaKernelNodeParams launch = {
                const_cast<void *>(entry), grid, block, 0, nullptr, nullptr};
            SEE(cudaLaunchKernel(entry, config.gridDim, config.blockDim, nullptr, 0, nullptr));
            SEE(cudaLaunchKernel(entry, config.gridDim, config.blockDim, nullptr, MiB, nullptr));
            SEE(cudaLaunchKernelExC(&config, entry, nullptr));
            SEE(cudaGraphAddKernelNode(&node, new_graph(), nullptr, 0, &launch));
        }
    }
    heading("with another fault");
    cudaKernel_t kernel = nullptr;
    cudaFunction_t function = nullptr;
    MUST(cudaGetKernel(&kernel, empty_kernel));
    MUST(cudaGetFuncBySymbol(&function, empty_kernel));
    SEE(cudaLaunchKernel(kernel, 0, 1, nullptr, 0, nullptr));
    SEE(cudaLaunchKernel(function, 0, 1, nullptr, 0, nullptr));
    SEE(cudaLaunchKernel(nullptr, 0, 1, nullptr, 0, nullptr));
    SEE(cudaLaunchKernel(table_symbol, 0, 1, nullptr, 0, nullptr));
    SEE(cudaLaunchKernel(foreign_kernel, 0, 1, nullptr, 0, nullptr));
    SEE(cudaLaunchKernel(store_kernel, 1, 1, nullptr, 0, nullptr));
    SEE_CAPTURED(cudaLaunchKernel(empty_kernel, 0, 1, nullptr, 0, stream));
    MUST(cudaLaunchKernel(fault_kernel, 1, 1, nullptr, 0, nullptr));
    SEE(cudaDeviceSynchronize());
    SEE(cudaLaunchKernel(empty_kernel, 0, 1, nullptr, 0, nullptr));
}

CASE(entry_points_of_the_last_minor, NEEDS_GPU) {
    for (const char *name : {"cuMemAdvise", "cuGraphGetEdges", "cuEventElapsedTime", "cuCtxCreate",
                             "cuGreenCtxCreate", "cuMemcpyBatchAsync", "cuMemGetMemPool"}) {
        void *found = nullptr;
        std::string same;
        SEE_AS(name, cudaGetDriverEntryPoint(name, &found, 0, nullptr));
        for (const unsigned version : {12000, 12090, 13000}) {
            void *exact = nullptr;
            MUST(cudaGetDriverEntryPointByVersion(name, &exact, version, 0, nullptr));
            same += listed(found == exact);
        }
        heading(same);
    }
}
