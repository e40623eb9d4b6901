#include "runtime/convert/node_parameters.h"

#include "runtime/convert/copy_descriptor.h"
#include "runtime/execution_context.h"
#include "runtime/kernels/loader.h"
#include "runtime/version.h"

#include <string.h>

/* The runtime's kernel parameters are, byte for byte, the start of the driver's. */
enum {
    SHARED_KERNEL_BYTES = offsetof(CUDA_KERNEL_NODE_PARAMS, kern)
};
_Static_assert(SHARED_KERNEL_BYTES == sizeof(struct cudaKernelNodeParams), "layouts differ");

Status to_driver_kernel_node(const struct cudaKernelNodeParams *from, CUDA_KERNEL_NODE_PARAMS *to) {
    if (!from)
        return cudaErrorInvalidValue;
    memset(to, 0, sizeof *to);
    memcpy(to, from, SHARED_KERNEL_BYTES);
    return function_for_entry(from->func, &to->func);
}

Status from_driver_kernel_node(const CUDA_KERNEL_NODE_PARAMS *from,
                               struct cudaKernelNodeParams *to) {
    const void *stub = stub_for_kernel(from->kern);
    if (!stub)
        return cudaErrorInvalidDeviceFunction;
    memcpy(to, from, SHARED_KERNEL_BYTES);
    to->func = (void *)stub;
    return cudaSuccess;
}

Status to_runtime_node_type(CUgraphNodeType type, enum cudaGraphNodeType *runtime_type) {
    /* Only the driver can make the others, and the runtime has no name for them. */
    if (type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP || (int)type >= cudaGraphNodeTypeCount)
        return cudaErrorUnknown;
    *runtime_type = (enum cudaGraphNodeType)type;
    return cudaSuccess;
}

/* Where the driver's form of a node keeps its context, or NULL. An optional one may stay unset. */
static CUcontext *context_field(NodeParameters *node, bool *optional) {
    struct cudaGraphNodeParams *same = &node->runtime;
    *optional = false;
    switch (same->type) {
    case cudaGraphNodeTypeKernel:
        return &node->driver.kernel.ctx;
    case cudaGraphNodeTypeMemcpy:
        return &node->driver.memcpy.copyCtx;
    case cudaGraphNodeTypeMemset:
        return &node->driver.memset.ctx;
    case cudaGraphNodeTypeConditional:
        return &node->driver.conditional.ctx;
    case cudaGraphNodeTypeMemcpyBatch:
        return (CUcontext *)&same->memcpyBatch.ctx;
    default:
        break;
    }
    *optional = true;
    switch (same->type) {
    case cudaGraphNodeTypeHost:
        return (CUcontext *)&same->host.ctx;
    case cudaGraphNodeTypeEventRecord:
        return (CUcontext *)&same->eventRecord.ctx;
    case cudaGraphNodeTypeExtSemaphoreSignal:
        return (CUcontext *)&same->extSemSignal.ctx;
    case cudaGraphNodeTypeExtSemaphoreWait:
        return (CUcontext *)&same->extSemWait.ctx;
    default:
        return NULL;
    }
}

static Status to_driver_kernel(const struct cudaKernelNodeParamsV2 *from,
                               CUDA_KERNEL_NODE_PARAMS_v3 *to) {
    to->func = NULL;
    to->ctx = (CUcontext)from->ctx;
    TRY(kernel_for_entry(from->func, &to->kern));
    if (from->ctx && from->functionType != cudaKernelFunctionTypeFunction)
        return cudaSuccess;
    const Status status = driver.cuKernelGetFunction(&to->func, to->kern);
    to->kern = NULL;
    /* Since 13.2 a node may name a function, and the stated type is not held against it. */
    if (status != CUDA_ERROR_INVALID_HANDLE ||
        (from->functionType == cudaKernelFunctionTypeUnspecified && followed_version() < 13020))
        return status;
    to->func = from->cuFunc;
    return cudaSuccess;
}

static void from_driver_kernel(const CUDA_KERNEL_NODE_PARAMS_v3 *from,
                               struct cudaKernelNodeParamsV2 *to) {
    void *stub = (void *)stub_for_kernel(from->kern);
    if (stub) {
        to->func = stub;
        to->functionType = cudaKernelFunctionTypeDeviceEntry;
    } else if (from->kern) {
        to->kern = from->kern;
        to->functionType = cudaKernelFunctionTypeKernel;
    } else {
        to->functionType = cudaKernelFunctionTypeFunction;
    }
}

Status to_driver_node(const struct cudaGraphNodeParams *from, NodeParameters *to) {
    enum cudaGraphNodeType known = cudaGraphNodeTypeEmpty;
    bool optional = false;
    if (!from || to_runtime_node_type((CUgraphNodeType)from->type, &known) != 0)
        return cudaErrorInvalidValue;
    to->runtime = *from;
    if (from->type == cudaGraphNodeTypeKernel)
        TRY(to_driver_kernel(&from->kernel, &to->driver.kernel));
    if (from->type == cudaGraphNodeTypeMemcpy)
        TRY(describe_copy_3d(&from->memcpy.copyParams, &to->driver.memcpy.copyParams));
    CUcontext *context = context_field(to, &optional);
    if (!context || (optional && !*context))
        return cudaSuccess;
    return execution_context_resolve((cudaExecutionContext_t)*context, context);
}

void take_node_outputs(const NodeParameters *added, struct cudaGraphNodeParams *to) {
    if (to->type == cudaGraphNodeTypeMemAlloc)
        to->alloc.dptr = added->runtime.alloc.dptr;
    if (to->type == cudaGraphNodeTypeConditional)
        to->conditional.phGraph_out = added->runtime.conditional.phGraph_out;
}

Status from_driver_node(const CUgraphNodeParams *from, struct cudaGraphNodeParams *to) {
    NodeParameters node = {.driver = *from};
    bool optional = false;
    TRY(to_runtime_node_type(from->type, &node.runtime.type));
    CUcontext *context = context_field(&node, &optional);
    cudaExecutionContext_t execution = context ? execution_context_of(*context) : NULL;
    if (context)
        *context = (CUcontext)execution;
    if (from->type == CU_GRAPH_NODE_TYPE_MEMCPY) {
        memset(&node.driver.memcpy.copyParams, 0, sizeof node.driver.memcpy.copyParams);
        TRY(read_copy_3d(&from->memcpy.copyParams, &node.runtime.memcpy.copyParams));
    }
    if (from->type == CU_GRAPH_NODE_TYPE_KERNEL) {
        node.driver.kernel.ctx = NULL;
        node.runtime.kernel.ctx = execution;
        from_driver_kernel(&from->kernel, &node.runtime.kernel);
    }
    *to = node.runtime;
    return cudaSuccess;
}
