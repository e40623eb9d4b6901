#include "every_call.h"
#include "kernels.h"
#include "oldest.h"

static void device_calls(const Props &props, const Visitor &visit) {
    cudaDeviceProp properties;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    size_t size = 0;
    double number = 1;
    float elapsed = 0;
    CALL(oldest_properties, &properties, 0);
    CALL(cudaThreadGetLimit, &size, cudaLimitStackSize);
    CALL(cudaThreadSetLimit, cudaLimitStackSize, 1024);
    CALL(cudaThreadGetCacheConfig, &cache);
    CALL(cudaThreadSetCacheConfig, cudaFuncCachePreferNone);
    CALL(cudaThreadSynchronize);
    CALL(cudaSetDoubleForDevice, &number);
    CALL(cudaSetDoubleForHost, &number);
    CALL(cudaEventElapsedTime, &elapsed, props.event, props.event);
    CALL(cudaMemAdvise, props.managed, 4 * KiB, cudaMemAdviseSetPreferredLocation, 0);
    CALL(cudaMemPrefetchAsync, props.managed, 4 * KiB, 0, props.stream);
    CALL(oldest_signal, nullptr, nullptr, 0, props.stream);
    CALL(oldest_wait, nullptr, nullptr, 0, props.stream);
    cudaLaunchParams launch = {const_cast<void *>(empty_kernel), 1, 1, nullptr, 0, props.stream};
    CALL(cudaLaunchCooperativeKernelMultiDevice, &launch, 1, 0);
}

static void graph_calls(const Props &props, const Visitor &visit) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    cudaGraph_t graph = nullptr;
    cudaGraphNode_t nodes[2] = {};
    cudaGraphNodeParams empty = {};
    size_t count = 0;
    empty.type = cudaGraphNodeTypeEmpty;
    CALL(cudaStreamBeginCapture, props.stream, cudaStreamCaptureModeRelaxed);
    CALL(oldest_capture_info, props.stream, &status, nullptr);
    CALL(cudaStreamGetCaptureInfo, props.stream, &status, nullptr, nullptr, nullptr, nullptr);
    CALL(cudaStreamUpdateCaptureDependencies, props.stream, nullptr, 0, 0);
    CALL(cudaStreamEndCapture, props.stream, &graph);
    for (cudaGraphNode_t &node : nodes)
        CALL(cudaGraphAddNode, &node, graph, nullptr, 0, &empty);
    CALL(cudaGraphAddDependencies, graph, &nodes[0], &nodes[1], 1);
    CALL(cudaGraphGetEdges, graph, nullptr, nullptr, &count);
    CALL(cudaGraphNodeGetDependencies, nodes[1], nullptr, &count);
    CALL(cudaGraphNodeGetDependentNodes, nodes[0], nullptr, &count);
    CALL(cudaGraphRemoveDependencies, graph, &nodes[0], &nodes[1], 1);
}

void every_old_call(const Props &props, const Visitor &visit) {
    device_calls(props, visit);
    graph_calls(props, visit);
}
