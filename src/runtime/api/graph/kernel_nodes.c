/* Kernel nodes. */
#include "runtime/api/forward.h"
#include "runtime/convert/node_parameters.h"

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const struct cudaKernelNodeParams *parameters) {
    LOGGED(cudaGraphAddKernelNode, node, graph, dependencies, count, parameters);
    CUDA_KERNEL_NODE_PARAMS launch;
    CHECK(enter_context());
    CHECK(to_driver_kernel_node(parameters, &launch));
    return finish(driver.cuGraphAddKernelNode(node, graph, dependencies, count, &launch));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *parameters) {
    LOGGED(cudaGraphKernelNodeSetParams, node, parameters);
    CUDA_KERNEL_NODE_PARAMS launch;
    CHECK(enter_context());
    CHECK(to_driver_kernel_node(parameters, &launch));
    return finish(driver.cuGraphKernelNodeSetParams(node, &launch));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *parameters) {
    LOGGED(cudaGraphExecKernelNodeSetParams, exec, node, parameters);
    CUDA_KERNEL_NODE_PARAMS launch;
    CHECK(enter_context());
    CHECK(to_driver_kernel_node(parameters, &launch));
    return finish(driver.cuGraphExecKernelNodeSetParams(exec, node, &launch));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                         struct cudaKernelNodeParams *parameters) {
    LOGGED(cudaGraphKernelNodeGetParams, node, parameters);
    CUDA_KERNEL_NODE_PARAMS launch = {0};
    CHECK(enter_context());
    REQUIRE(parameters);
    CHECK(driver.cuGraphKernelNodeGetParams(node, &launch));
    return finish(from_driver_kernel_node(&launch, parameters));
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            cudaLaunchAttributeValue *value) {
    LOGGED(cudaGraphKernelNodeGetAttribute, node, attribute, value);
    CHECK(enter_context());
    REQUIRE(value);
    return finish(driver.cuGraphKernelNodeGetAttribute(node, (CUkernelNodeAttrID)attribute,
                                                       (CUkernelNodeAttrValue *)value));
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            const cudaLaunchAttributeValue *value) {
    LOGGED(cudaGraphKernelNodeSetAttribute, node, attribute, value);
    CHECK(enter_context());
    REQUIRE(value && (int)attribute <= LAST_NODE_ATTRIBUTE);
    return finish(driver.cuGraphKernelNodeSetAttribute(node, (CUkernelNodeAttrID)attribute,
                                                       (const CUkernelNodeAttrValue *)value));
}

FORWARD(cudaGraphKernelNodeCopyAttributes, NEEDS_CONTEXT, cuGraphKernelNodeCopyAttributes,
        (cudaGraphNode_t, to), (cudaGraphNode_t, from))
