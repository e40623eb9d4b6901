#include "graphs.h"

cudaGraph_t new_graph() {
    cudaGraph_t graph = nullptr;
    MUST(cudaGraphCreate(&graph, 0));
    return graph;
}

std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t graph) {
    size_t count = 0;
    MUST(cudaGraphGetNodes(graph, nullptr, &count));
    std::vector<cudaGraphNode_t> nodes(count);
    if (count)
        MUST(cudaGraphGetNodes(graph, nodes.data(), &count));
    return nodes;
}

cudaGraphExec_t instantiate(cudaGraph_t graph) {
    cudaGraphExec_t exec = nullptr;
    MUST(cudaGraphInstantiate(&exec, graph, 0));
    return exec;
}

void run(cudaGraphExec_t exec) {
    MUST(cudaGraphLaunch(exec, nullptr));
    MUST(cudaStreamSynchronize(nullptr));
}

void run_graph(cudaGraph_t graph) {
    cudaGraphExec_t exec = nullptr;
    SEE(cudaGraphInstantiateWithFlags(&exec, graph, 0));
    SEE(cudaGraphLaunch(exec, nullptr));
    SEE(cudaStreamSynchronize(nullptr));
    SEE(cudaGraphExecDestroy(exec));
}

std::string driver_view(cudaGraphNode_t node) {
    CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
    MUST(DRIVER(cuGraphNodeGetType)(node, &type));
    if (type == CU_GRAPH_NODE_TYPE_MEMSET) {
        CUDA_MEMSET_NODE_PARAMS fill = {};
        MUST(DRIVER(cuGraphMemsetNodeGetParams)(node, &fill));
        return "fill" + listed(fill.width, fill.height, fill.pitch, fill.elementSize, fill.value);
    }
    if (type != CU_GRAPH_NODE_TYPE_MEMCPY)
        return "node of type" + listed(type);
    CUDA_MEMCPY3D c = {};
    MUST(DRIVER(cuGraphMemcpyNodeGetParams)(node, &c));
    return "copy" + listed(c.WidthInBytes, c.Height, c.Depth) + " from" +
           listed(c.srcMemoryType, c.srcXInBytes, c.srcY, c.srcZ, c.srcPitch, c.srcHeight) + " to" +
           listed(c.dstMemoryType, c.dstXInBytes, c.dstY, c.dstZ, c.dstPitch, c.dstHeight);
}

void see_captured(const char *text, const std::function<int(cudaStream_t)> &call) {
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    cudaGraph_t graph = nullptr;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    see_call(text, [&] { return call(stream); });
    if (cudaStreamEndCapture(stream, &graph) != cudaSuccess) {
        see_value("capture ended with", cudaGetLastError());
        return;
    }
    for (cudaGraphNode_t node : nodes_of(graph))
        heading(driver_view(node));
}
