/* Nodes that allocate, fill and free memory, and the memory that graphs hold. */
#include "api/entry.h"

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count,
                                     struct cudaMemAllocNodeParams *parameters) {
    LOGGED(cudaGraphAddMemAllocNode, node, graph, dependencies, count, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphAddMemAllocNode(node, graph, dependencies, count,
                                                (CUDA_MEM_ALLOC_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           struct cudaMemAllocNodeParams *parameters) {
    LOGGED(cudaGraphMemAllocNodeGetParams, node, parameters);
    CHECK(enter_context());
    return finish(
        driver.cuGraphMemAllocNodeGetParams(node, (CUDA_MEM_ALLOC_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t count,
                                    void *memory) {
    LOGGED(cudaGraphAddMemFreeNode, node, graph, dependencies, count, memory);
    CHECK(enter_context());
    return finish(
        driver.cuGraphAddMemFreeNode(node, graph, dependencies, count, (CUdeviceptr)memory));
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *memory) {
    LOGGED(cudaGraphMemFreeNodeGetParams, node, memory);
    CHECK(enter_context());
    return finish(driver.cuGraphMemFreeNodeGetParams(node, (CUdeviceptr *)memory));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const struct cudaMemsetParams *parameters) {
    LOGGED(cudaGraphAddMemsetNode, node, graph, dependencies, count, parameters);
    CUcontext context = NULL;
    CHECK(enter_named_context(&context));
    return finish(driver.cuGraphAddMemsetNode(
        node, graph, dependencies, count, (const CUDA_MEMSET_NODE_PARAMS *)parameters, context));
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node,
                                         struct cudaMemsetParams *parameters) {
    LOGGED(cudaGraphMemsetNodeGetParams, node, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphMemsetNodeGetParams(node, (CUDA_MEMSET_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemsetParams *parameters) {
    LOGGED(cudaGraphMemsetNodeSetParams, node, parameters);
    CHECK(enter_context());
    return finish(
        driver.cuGraphMemsetNodeSetParams(node, (const CUDA_MEMSET_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *parameters) {
    LOGGED(cudaGraphExecMemsetNodeSetParams, exec, node, parameters);
    CUcontext context = NULL;
    CHECK(enter_named_context(&context));
    return finish(driver.cuGraphExecMemsetNodeSetParams(
        exec, node, (const CUDA_MEMSET_NODE_PARAMS *)parameters, context));
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value) {
    LOGGED(cudaDeviceGetGraphMemAttribute, device, attribute, value);
    CHECK(runtime_init());
    return finish(
        driver.cuDeviceGetGraphMemAttribute(device, (CUgraphMem_attribute)attribute, value));
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value) {
    LOGGED(cudaDeviceSetGraphMemAttribute, device, attribute, value);
    CHECK(runtime_init());
    return finish(
        driver.cuDeviceSetGraphMemAttribute(device, (CUgraphMem_attribute)attribute, value));
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
    LOGGED(cudaDeviceGraphMemTrim, device);
    CHECK(runtime_init());
    return finish(driver.cuDeviceGraphMemTrim(device));
}
