/* Nodes whose parameters go to the driver unchanged: empty, child, host, event and semaphore. */
#include "runtime/api/forward.h"

FORWARD(cudaGraphAddEmptyNode, NEEDS_CONTEXT, cuGraphAddEmptyNode, (cudaGraphNode_t *, node),
        (cudaGraph_t, graph), (const cudaGraphNode_t *, dependencies), (size_t, count))

FORWARD(cudaGraphAddChildGraphNode, NEEDS_CONTEXT, cuGraphAddChildGraphNode,
        (cudaGraphNode_t *, node), (cudaGraph_t, graph), (const cudaGraphNode_t *, dependencies),
        (size_t, count), (cudaGraph_t, child))

FORWARD(cudaGraphChildGraphNodeGetGraph, NEEDS_CONTEXT, cuGraphChildGraphNodeGetGraph,
        (cudaGraphNode_t, node), (cudaGraph_t *, child))

FORWARD(cudaGraphExecChildGraphNodeSetParams, NEEDS_CONTEXT, cuGraphExecChildGraphNodeSetParams,
        (cudaGraphExec_t, exec), (cudaGraphNode_t, node), (cudaGraph_t, child))

FORWARD(cudaGraphAddHostNode, NEEDS_CONTEXT, cuGraphAddHostNode, (cudaGraphNode_t *, node),
        (cudaGraph_t, graph), (const cudaGraphNode_t *, dependencies), (size_t, count),
        (const struct cudaHostNodeParams *, parameters, const CUDA_HOST_NODE_PARAMS *))

FORWARD(cudaGraphHostNodeGetParams, NEEDS_CONTEXT, cuGraphHostNodeGetParams,
        (cudaGraphNode_t, node), (struct cudaHostNodeParams *, parameters, CUDA_HOST_NODE_PARAMS *))

FORWARD(cudaGraphHostNodeSetParams, NEEDS_CONTEXT, cuGraphHostNodeSetParams,
        (cudaGraphNode_t, node),
        (const struct cudaHostNodeParams *, parameters, const CUDA_HOST_NODE_PARAMS *))

FORWARD(cudaGraphExecHostNodeSetParams, NEEDS_CONTEXT, cuGraphExecHostNodeSetParams,
        (cudaGraphExec_t, exec), (cudaGraphNode_t, node),
        (const struct cudaHostNodeParams *, parameters, const CUDA_HOST_NODE_PARAMS *))

FORWARD(cudaGraphAddEventRecordNode, NEEDS_CONTEXT, cuGraphAddEventRecordNode,
        (cudaGraphNode_t *, node), (cudaGraph_t, graph), (const cudaGraphNode_t *, dependencies),
        (size_t, count), (cudaEvent_t, event))

FORWARD(cudaGraphEventRecordNodeGetEvent, NEEDS_CONTEXT, cuGraphEventRecordNodeGetEvent,
        (cudaGraphNode_t, node), (cudaEvent_t *, event))

FORWARD(cudaGraphEventRecordNodeSetEvent, NEEDS_CONTEXT, cuGraphEventRecordNodeSetEvent,
        (cudaGraphNode_t, node), (cudaEvent_t, event))

FORWARD(cudaGraphExecEventRecordNodeSetEvent, NEEDS_CONTEXT, cuGraphExecEventRecordNodeSetEvent,
        (cudaGraphExec_t, exec), (cudaGraphNode_t, node), (cudaEvent_t, event))

FORWARD(cudaGraphAddEventWaitNode, NEEDS_CONTEXT, cuGraphAddEventWaitNode,
        (cudaGraphNode_t *, node), (cudaGraph_t, graph), (const cudaGraphNode_t *, dependencies),
        (size_t, count), (cudaEvent_t, event))

FORWARD(cudaGraphEventWaitNodeGetEvent, NEEDS_CONTEXT, cuGraphEventWaitNodeGetEvent,
        (cudaGraphNode_t, node), (cudaEvent_t *, event))

FORWARD(cudaGraphEventWaitNodeSetEvent, NEEDS_CONTEXT, cuGraphEventWaitNodeSetEvent,
        (cudaGraphNode_t, node), (cudaEvent_t, event))

FORWARD(cudaGraphExecEventWaitNodeSetEvent, NEEDS_CONTEXT, cuGraphExecEventWaitNodeSetEvent,
        (cudaGraphExec_t, exec), (cudaGraphNode_t, node), (cudaEvent_t, event))

FORWARD(cudaGraphAddExternalSemaphoresSignalNode, NEEDS_CONTEXT,
        cuGraphAddExternalSemaphoresSignalNode, (cudaGraphNode_t *, node), (cudaGraph_t, graph),
        (const cudaGraphNode_t *, dependencies), (size_t, count),
        (const struct cudaExternalSemaphoreSignalNodeParams *, parameters,
         const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *))

FORWARD(cudaGraphExternalSemaphoresSignalNodeGetParams, NEEDS_CONTEXT,
        cuGraphExternalSemaphoresSignalNodeGetParams, (cudaGraphNode_t, node),
        (struct cudaExternalSemaphoreSignalNodeParams *, parameters,
         CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *))

FORWARD(cudaGraphExternalSemaphoresSignalNodeSetParams, NEEDS_CONTEXT,
        cuGraphExternalSemaphoresSignalNodeSetParams, (cudaGraphNode_t, node),
        (const struct cudaExternalSemaphoreSignalNodeParams *, parameters,
         const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *))

FORWARD(cudaGraphExecExternalSemaphoresSignalNodeSetParams, NEEDS_CONTEXT,
        cuGraphExecExternalSemaphoresSignalNodeSetParams, (cudaGraphExec_t, exec),
        (cudaGraphNode_t, node),
        (const struct cudaExternalSemaphoreSignalNodeParams *, parameters,
         const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *))

FORWARD(cudaGraphAddExternalSemaphoresWaitNode, NEEDS_CONTEXT, cuGraphAddExternalSemaphoresWaitNode,
        (cudaGraphNode_t *, node), (cudaGraph_t, graph), (const cudaGraphNode_t *, dependencies),
        (size_t, count),
        (const struct cudaExternalSemaphoreWaitNodeParams *, parameters,
         const CUDA_EXT_SEM_WAIT_NODE_PARAMS *))

FORWARD(cudaGraphExternalSemaphoresWaitNodeGetParams, NEEDS_CONTEXT,
        cuGraphExternalSemaphoresWaitNodeGetParams, (cudaGraphNode_t, node),
        (struct cudaExternalSemaphoreWaitNodeParams *, parameters, CUDA_EXT_SEM_WAIT_NODE_PARAMS *))

FORWARD(cudaGraphExternalSemaphoresWaitNodeSetParams, NEEDS_CONTEXT,
        cuGraphExternalSemaphoresWaitNodeSetParams, (cudaGraphNode_t, node),
        (const struct cudaExternalSemaphoreWaitNodeParams *, parameters,
         const CUDA_EXT_SEM_WAIT_NODE_PARAMS *))

FORWARD(cudaGraphExecExternalSemaphoresWaitNodeSetParams, NEEDS_CONTEXT,
        cuGraphExecExternalSemaphoresWaitNodeSetParams, (cudaGraphExec_t, exec),
        (cudaGraphNode_t, node),
        (const struct cudaExternalSemaphoreWaitNodeParams *, parameters,
         const CUDA_EXT_SEM_WAIT_NODE_PARAMS *))
