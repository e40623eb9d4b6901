// Stream capture, and the graph calls that make a captured graph useful.
#include "every_call.h"
#include "graphs.h"
#include "kernels.h"

#include <fstream>
#include <iterator>
#include <sys/mman.h>

static int capture_status(cudaStream_t stream) {
    auto status = static_cast<cudaStreamCaptureStatus>(7);
    SEE(cudaStreamIsCapturing(stream, &status));
    return status;
}

CASE(capture_and_replay, PER_THREAD) {
    char *device = device_memory(256);
    char *pinned = pinned_memory(256);
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = nullptr;
    int host_calls = 0;
    write_to(pinned, Bytes(256));
    VALUE(capture_status(stream));
    SEE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SEE(cudaMemsetAsync(device, 9, 256, stream));
    SEE(cudaMemcpyAsync(pinned, device, 256, cudaMemcpyDeviceToHost, stream));
    SEE(cudaMemcpyAsync(pinned, device, 0, cudaMemcpyDeviceToHost, stream));
    SEE(cudaMemsetAsync(device, 0, 0, stream));
    SEE(cudaLaunchHostFunc(stream, [](void *calls) { ++*static_cast<int *>(calls); }, &host_calls));
    VALUE(capture_status(stream));
    SEE(cudaStreamEndCapture(stream, &graph));
    VALUE(pinned[255]);
    for (cudaGraphNode_t node : nodes_of(graph)) {
        cudaGraphNodeType type = cudaGraphNodeTypeCount;
        size_t dependencies = 7;
        SEE(cudaGraphNodeGetType(node, &type));
        SEE(cudaGraphNodeGetDependencies(node, nullptr, nullptr, &dependencies));
        VALUE(type);
        VALUE(dependencies);
    }
    run_graph(graph);
    run_graph(graph);
    VALUE(pinned[255]);
    VALUE(host_calls);
    SEE(cudaGraphDestroy(graph));
}

CASE(capture_rules, PER_THREAD) {
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = untouched<cudaGraph_t>();
    void *memory = nullptr;
    SEE(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
    SEE(cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(9)));
    SEE(cudaStreamEndCapture(stream, &graph));
    SEE(cudaStreamIsCapturing(stream, nullptr));
    SEE(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
    SEE(cudaStreamEndCapture(nullptr, &graph));

    heading("asking about the legacy stream spoils nothing");
    SEE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    VALUE(capture_status(cudaStreamLegacy));
    VALUE(capture_status(stream));
    heading("an unsafe call does, unless the thread relaxes");
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    SEE(cudaThreadExchangeStreamCaptureMode(&mode));
    VALUE(mode);
    SEE(cudaMalloc(&memory, 16));
    SEE(cudaThreadExchangeStreamCaptureMode(&mode));
    SEE(cudaMalloc(&memory, 16));
    VALUE(capture_status(stream));
    graph = untouched<cudaGraph_t>();
    SEE(cudaStreamEndCapture(stream, &graph));
    VALUE(graph == nullptr);

    heading("a callback cannot be captured");
    SEE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SEE(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 0));
    SEE(cudaStreamEndCapture(stream, &graph));

    heading("a capture ends in its own thread");
    SEE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    in_thread([&] { SEE(cudaStreamEndCapture(stream, &graph)); });
    VALUE(capture_status(stream));
}

CASE(capture_dependencies, PER_THREAD | NEEDS_GPU) {
    char *device = device_memory(256);
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = nullptr;
    cudaGraph_t reported = untouched<cudaGraph_t>();
    auto status = static_cast<cudaStreamCaptureStatus>(7);
    unsigned long long id = 0;
    const cudaGraphNode_t *frontier = nullptr;
    const cudaGraphEdgeData *edges = nullptr;
    size_t count = 7;
    SEE(cudaStreamGetCaptureInfo(stream, &status, &id, &reported, &frontier, &edges, &count));
    VALUE(status);
    VALUE(count);
    VALUE(reported == untouched<cudaGraph_t>());
    SEE(cudaStreamGetCaptureInfo(stream, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr));
    SEE(cudaStreamUpdateCaptureDependencies(stream, nullptr, nullptr, 0, 0));
    SEE(cudaStreamBeginCaptureToGraph(stream, nullptr, nullptr, nullptr, 0,
                                      cudaStreamCaptureModeGlobal));
    MUST(cudaGraphCreate(&graph, 0));
    SEE(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                      cudaStreamCaptureModeGlobal));
    MUST(cudaMemsetAsync(device, 1, 64, stream));
    SEE(cudaStreamGetCaptureInfo(stream, &status, &id, &reported, &frontier, &edges, &count));
    VALUE(status);
    VALUE(id != 0 && reported == graph && edges != nullptr);
    VALUE(count);
    cudaGraphNode_t first = frontier[0];
    SEE(cudaStreamUpdateCaptureDependencies(stream, nullptr, nullptr, 0,
                                            cudaStreamSetCaptureDependencies));
    MUST(cudaMemsetAsync(device + 64, 2, 64, stream));
    SEE(cudaStreamUpdateCaptureDependencies(stream, &first, nullptr, 1,
                                            cudaStreamAddCaptureDependencies));
    MUST(cudaMemsetAsync(device + 128, 3, 128, stream));
    SEE(cudaStreamEndCapture(stream, &graph));
    cudaGraphNode_t before[4] = {};
    cudaGraphEdgeData data[4];
    count = 4;
    SEE(cudaGraphNodeGetDependencies(nodes_of(graph).back(), before, data, &count));
    VALUE(count);
    VALUE(before[0] == first || before[1] == first);
    run_graph(graph);
    VALUE(checksum(read_back(device, 256).data(), 256));
    SEE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SEE(cudaStreamEndCapture(stream, nullptr));
}

CASE(graph_arguments, NEEDS_GPU) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t exec = nullptr;
    cudaGraphNodeType type = cudaGraphNodeTypeCount;
    size_t count = 0;
    SEE(cudaGraphCreate(nullptr, 0));
    SEE(cudaGraphCreate(&graph, 1));
    SEE(cudaGraphDestroy(nullptr));
    SEE(cudaGraphExecDestroy(nullptr));
    SEE(cudaGraphLaunch(nullptr, nullptr));
    SEE(cudaGraphUpload(nullptr, nullptr));
    SEE(cudaGraphGetNodes(nullptr, nullptr, &count));
    SEE(cudaGraphNodeGetType(nullptr, &type));
    SEE(cudaGraphNodeGetDependencies(nullptr, nullptr, nullptr, &count));
    SEE(cudaGraphInstantiate(&exec, nullptr, 0));

    cudaStream_t stream = new_stream();
    char *device = device_memory(64);
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    MUST(cudaLaunchKernel(empty_kernel, 2, 32, nullptr, 0, stream));
    MUST(cudaMemcpyAsync(device, device + 32, 32, cudaMemcpyDeviceToDevice, stream));
    MUST(DRIVER(cuStreamWriteValue32)(stream, reinterpret_cast<CUdeviceptr>(device), 1, 0));
    MUST(cudaStreamEndCapture(stream, &graph));
    SEE(cudaGraphGetNodes(graph, nullptr, nullptr));
    SEE(cudaGraphNodeGetType(nodes_of(graph)[0], nullptr));
    SEE(cudaGraphNodeGetDependencies(nodes_of(graph)[0], nullptr, nullptr, nullptr));
    for (cudaGraphNode_t node : nodes_of(graph)) {
        SEE(cudaGraphNodeGetType(node, &type));
        VALUE(type);
    }
    SEE(cudaGraphInstantiate(nullptr, graph, 0));
    SEE(cudaGraphInstantiate(&exec, graph, cudaGraphInstantiateFlagUpload));
    SEE(cudaGraphInstantiateWithFlags(&exec, graph, 1024));
    SEE(cudaGraphDebugDotPrint(graph, nullptr, 0));
    SEE(cudaGraphDebugDotPrint(graph, "/no/such/folder/graph.dot", 0));
    SEE(cudaGraphDebugDotPrint(nullptr, "/dev/null", 0));
}

CASE(graph_drawing, NEEDS_GPU) {
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = nullptr;
    char *device = device_memory(64);
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    MUST(cudaLaunchKernel(empty_kernel, 2, 32, nullptr, 0, stream));
    MUST(cudaMemcpyAsync(device, device + 32, 32, cudaMemcpyDeviceToDevice, stream));
    MUST(cudaStreamEndCapture(stream, &graph));
    for (const unsigned flags : {0U, 1U, 4U, 8U, 512U}) {
        const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("dot", 0));
        SEE(cudaGraphDebugDotPrint(graph, path.c_str(), flags));
        std::ifstream file(path);
        std::string text(std::istreambuf_iterator<char>(file), {});
        for (size_t at = text.find("0x"); at != std::string::npos; at = text.find("0x", at))
            text.erase(at, text.find_first_not_of("0123456789abcdefABCDEF", at + 2) - at);
        VALUE(text.find("digraph") != std::string::npos);
        LOCAL(checksum(text.data(), text.size()));
    }
}

// The runtime's own lazy work must not count as an unsafe call.
CASE(first_uses_during_capture, NEEDS_GPU) {
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    int *values = reinterpret_cast<int *>(pinned_memory(2 * sizeof(int)));
    int *out = values + 1;
    void *arguments[] = {&out};
    cudaGraph_t graph = nullptr;
    values[0] = 40;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SEE(cudaMemcpyToSymbolAsync(counter_symbol, values, 4, 0, cudaMemcpyHostToDevice, stream));
    SEE(cudaLaunchKernel(count_kernel, 1, 1, arguments, 0, stream));
    in_thread([] { SEE(cudaSetDevice(0)); });
    SEE(cudaStreamEndCapture(stream, &graph));
    run_graph(graph);
    VALUE(*out);
}

// Only work that reaches the thread's own stream is captured. Work in the legacy one fails.
CASE(work_in_stream_0, PER_THREAD) {
    char *device = device_memory(KiB);
    char *host = pinned_memory(KiB);
    cudaArray_t array = new_array(BYTE_4, {4, 4, 0});
    const cudaMemcpyKind up = cudaMemcpyHostToDevice;
    const cudaMemcpyKind down = cudaMemcpyDeviceToHost;
    const cudaLaunchConfig_t config = {1, 1, 0, nullptr, nullptr, 0};
    const cudaMemcpy3DParms box = {
        nullptr, {}, {host, 16, 16, 2}, nullptr, {}, {device, 16, 16, 2}, {8, 2, 2}, up};
    const Visitor visit = [](const char *name, Call call) {
        cudaGraph_t graph = nullptr;
        MUST(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed));
        see_call(name, call);
        if (cudaStreamEndCapture(cudaStreamPerThread, &graph) == cudaSuccess)
            VALUE(nodes_of(graph).size());
        cudaGetLastError();
    };
    CALL(cudaLaunchKernel, empty_kernel, 1, 1, nullptr, 0, nullptr);
    CALL(cudaLaunchCooperativeKernel, empty_kernel, 1, 1, nullptr, 0, nullptr);
    CALL(cudaLaunchKernelExC, &config, empty_kernel, nullptr);
    visit("<<<>>>", [&]() -> int {
        launch_store(1, 1, 0, nullptr, reinterpret_cast<int *>(device), 1);
        return cudaPeekAtLastError();
    });
    CALL(cudaMemcpyAsync, device, host, 8, up, nullptr);
    CALL(cudaMemcpy2DAsync, device, 16, host, 16, 8, 2, up, nullptr);
    CALL(cudaMemcpy3DAsync, &box, nullptr);
    CALL(cudaMemcpyToArrayAsync, array, 0, 0, host, 8, up, nullptr);
    CALL(cudaMemcpyFromArrayAsync, host, array, 0, 0, 8, down, nullptr);
    CALL(cudaMemcpy2DToArrayAsync, array, 0, 0, host, 16, 8, 2, up, nullptr);
    CALL(cudaMemcpy2DFromArrayAsync, host, 16, array, 0, 0, 8, 2, down, nullptr);
    CALL(cudaMemcpyToSymbolAsync, counter_symbol, host, 4, 0, up, nullptr);
    CALL(cudaMemcpyFromSymbolAsync, host, counter_symbol, 4, 0, down, nullptr);
    CALL(cudaMemset3DAsync, box.dstPtr, 0, box.extent, nullptr);
}
