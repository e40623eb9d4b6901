/* Nodes that allocate, fill and free memory, and the memory that graphs hold. */
#include "runtime/api/forward.h"

FORWARD(cudaGraphAddMemAllocNode, NEEDS_CONTEXT, cuGraphAddMemAllocNode, (cudaGraphNode_t *, node),
        (cudaGraph_t, graph), (const cudaGraphNode_t *, dependencies), (size_t, count),
        (struct cudaMemAllocNodeParams *, parameters, CUDA_MEM_ALLOC_NODE_PARAMS *))

FORWARD(cudaGraphMemAllocNodeGetParams, NEEDS_CONTEXT, cuGraphMemAllocNodeGetParams,
        (cudaGraphNode_t, node),
        (struct cudaMemAllocNodeParams *, parameters, CUDA_MEM_ALLOC_NODE_PARAMS *))

FORWARD(cudaGraphAddMemFreeNode, NEEDS_CONTEXT, cuGraphAddMemFreeNode, (cudaGraphNode_t *, node),
        (cudaGraph_t, graph), (const cudaGraphNode_t *, dependencies), (size_t, count),
        (void *, memory, CUdeviceptr))

FORWARD(cudaGraphMemFreeNodeGetParams, NEEDS_CONTEXT, cuGraphMemFreeNodeGetParams,
        (cudaGraphNode_t, node), (void *, memory, CUdeviceptr *))

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const struct cudaMemsetParams *parameters) {
    LOGGED(cudaGraphAddMemsetNode, node, graph, dependencies, count, parameters);
    CUcontext context = NULL;
    CHECK(enter_named_context(&context));
    return finish(driver.cuGraphAddMemsetNode(
        node, graph, dependencies, count, (const CUDA_MEMSET_NODE_PARAMS *)parameters, context));
}

FORWARD(cudaGraphMemsetNodeGetParams, NEEDS_CONTEXT, cuGraphMemsetNodeGetParams,
        (cudaGraphNode_t, node), (struct cudaMemsetParams *, parameters, CUDA_MEMSET_NODE_PARAMS *))

FORWARD(cudaGraphMemsetNodeSetParams, NEEDS_CONTEXT, cuGraphMemsetNodeSetParams,
        (cudaGraphNode_t, node),
        (const struct cudaMemsetParams *, parameters, const CUDA_MEMSET_NODE_PARAMS *))

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *parameters) {
    LOGGED(cudaGraphExecMemsetNodeSetParams, exec, node, parameters);
    CUcontext context = NULL;
    CHECK(enter_named_context(&context));
    return finish(driver.cuGraphExecMemsetNodeSetParams(
        exec, node, (const CUDA_MEMSET_NODE_PARAMS *)parameters, context));
}

FORWARD(cudaDeviceGetGraphMemAttribute, NEEDS_DRIVER, cuDeviceGetGraphMemAttribute, (int, device),
        (enum cudaGraphMemAttributeType, attribute, CUgraphMem_attribute), (void *, value))

FORWARD(cudaDeviceSetGraphMemAttribute, NEEDS_DRIVER, cuDeviceSetGraphMemAttribute, (int, device),
        (enum cudaGraphMemAttributeType, attribute, CUgraphMem_attribute), (void *, value))

FORWARD(cudaDeviceGraphMemTrim, NEEDS_DRIVER, cuDeviceGraphMemTrim, (int, device))
