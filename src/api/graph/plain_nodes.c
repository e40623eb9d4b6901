/* Nodes whose parameters the driver takes as they are: empty, child, host, event and semaphore. */
#include "api/entry.h"

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t count) {
    LOGGED(cudaGraphAddEmptyNode, node, graph, dependencies, count);
    CHECK(enter_context());
    return finish(driver.cuGraphAddEmptyNode(node, graph, dependencies, count));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t count,
                                       cudaGraph_t child) {
    LOGGED(cudaGraphAddChildGraphNode, node, graph, dependencies, count, child);
    CHECK(enter_context());
    return finish(driver.cuGraphAddChildGraphNode(node, graph, dependencies, count, child));
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child) {
    LOGGED(cudaGraphChildGraphNodeGetGraph, node, child);
    CHECK(enter_context());
    return finish(driver.cuGraphChildGraphNodeGetGraph(node, child));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
    LOGGED(cudaGraphExecChildGraphNodeSetParams, exec, node, child);
    CHECK(enter_context());
    return finish(driver.cuGraphExecChildGraphNodeSetParams(exec, node, child));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies, size_t count,
                                 const struct cudaHostNodeParams *parameters) {
    LOGGED(cudaGraphAddHostNode, node, graph, dependencies, count, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphAddHostNode(node, graph, dependencies, count,
                                            (const CUDA_HOST_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node,
                                       struct cudaHostNodeParams *parameters) {
    LOGGED(cudaGraphHostNodeGetParams, node, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphHostNodeGetParams(node, (CUDA_HOST_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                       const struct cudaHostNodeParams *parameters) {
    LOGGED(cudaGraphHostNodeSetParams, node, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphHostNodeSetParams(node, (const CUDA_HOST_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaHostNodeParams *parameters) {
    LOGGED(cudaGraphExecHostNodeSetParams, exec, node, parameters);
    CHECK(enter_context());
    return finish(
        driver.cuGraphExecHostNodeSetParams(exec, node, (const CUDA_HOST_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies, size_t count,
                                        cudaEvent_t event) {
    LOGGED(cudaGraphAddEventRecordNode, node, graph, dependencies, count, event);
    CHECK(enter_context());
    return finish(driver.cuGraphAddEventRecordNode(node, graph, dependencies, count, event));
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
    LOGGED(cudaGraphEventRecordNodeGetEvent, node, event);
    CHECK(enter_context());
    return finish(driver.cuGraphEventRecordNodeGetEvent(node, event));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
    LOGGED(cudaGraphEventRecordNodeSetEvent, node, event);
    CHECK(enter_context());
    return finish(driver.cuGraphEventRecordNodeSetEvent(node, event));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
    LOGGED(cudaGraphExecEventRecordNodeSetEvent, exec, node, event);
    CHECK(enter_context());
    return finish(driver.cuGraphExecEventRecordNodeSetEvent(exec, node, event));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t count,
                                      cudaEvent_t event) {
    LOGGED(cudaGraphAddEventWaitNode, node, graph, dependencies, count, event);
    CHECK(enter_context());
    return finish(driver.cuGraphAddEventWaitNode(node, graph, dependencies, count, event));
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
    LOGGED(cudaGraphEventWaitNodeGetEvent, node, event);
    CHECK(enter_context());
    return finish(driver.cuGraphEventWaitNodeGetEvent(node, event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
    LOGGED(cudaGraphEventWaitNodeSetEvent, node, event);
    CHECK(enter_context());
    return finish(driver.cuGraphEventWaitNodeSetEvent(node, event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
    LOGGED(cudaGraphExecEventWaitNodeSetEvent, exec, node, event);
    CHECK(enter_context());
    return finish(driver.cuGraphExecEventWaitNodeSetEvent(exec, node, event));
}

cudaError_t cudaGraphAddExternalSemaphoresSignalNode(
    cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t count,
    const struct cudaExternalSemaphoreSignalNodeParams *parameters) {
    LOGGED(cudaGraphAddExternalSemaphoresSignalNode, node, graph, dependencies, count, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphAddExternalSemaphoresSignalNode(
        node, graph, dependencies, count, (const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphExternalSemaphoresSignalNodeGetParams(
    cudaGraphNode_t node, struct cudaExternalSemaphoreSignalNodeParams *parameters) {
    LOGGED(cudaGraphExternalSemaphoresSignalNodeGetParams, node, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphExternalSemaphoresSignalNodeGetParams(
        node, (CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphExternalSemaphoresSignalNodeSetParams(
    cudaGraphNode_t node, const struct cudaExternalSemaphoreSignalNodeParams *parameters) {
    LOGGED(cudaGraphExternalSemaphoresSignalNodeSetParams, node, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphExternalSemaphoresSignalNodeSetParams(
        node, (const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphExecExternalSemaphoresSignalNodeSetParams(
    cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaExternalSemaphoreSignalNodeParams *parameters) {
    LOGGED(cudaGraphExecExternalSemaphoresSignalNodeSetParams, exec, node, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphExecExternalSemaphoresSignalNodeSetParams(
        exec, node, (const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphAddExternalSemaphoresWaitNode(
    cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t count,
    const struct cudaExternalSemaphoreWaitNodeParams *parameters) {
    LOGGED(cudaGraphAddExternalSemaphoresWaitNode, node, graph, dependencies, count, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphAddExternalSemaphoresWaitNode(
        node, graph, dependencies, count, (const CUDA_EXT_SEM_WAIT_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphExternalSemaphoresWaitNodeGetParams(
    cudaGraphNode_t node, struct cudaExternalSemaphoreWaitNodeParams *parameters) {
    LOGGED(cudaGraphExternalSemaphoresWaitNodeGetParams, node, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphExternalSemaphoresWaitNodeGetParams(
        node, (CUDA_EXT_SEM_WAIT_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphExternalSemaphoresWaitNodeSetParams(
    cudaGraphNode_t node, const struct cudaExternalSemaphoreWaitNodeParams *parameters) {
    LOGGED(cudaGraphExternalSemaphoresWaitNodeSetParams, node, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphExternalSemaphoresWaitNodeSetParams(
        node, (const CUDA_EXT_SEM_WAIT_NODE_PARAMS *)parameters));
}

cudaError_t cudaGraphExecExternalSemaphoresWaitNodeSetParams(
    cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaExternalSemaphoreWaitNodeParams *parameters) {
    LOGGED(cudaGraphExecExternalSemaphoresWaitNodeSetParams, exec, node, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphExecExternalSemaphoresWaitNodeSetParams(
        exec, node, (const CUDA_EXT_SEM_WAIT_NODE_PARAMS *)parameters));
}
