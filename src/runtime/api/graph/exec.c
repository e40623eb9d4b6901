/* Executable graphs. */
#include "runtime/api/forward.h"

FORWARD(cudaGraphInstantiateWithFlags, NEEDS_CONTEXT, cuGraphInstantiateWithFlags,
        (cudaGraphExec_t *, exec), (cudaGraph_t, graph), (unsigned long long, flags))

SYNONYM(cudaGraphInstantiate, cudaGraphInstantiateWithFlags, (cudaGraphExec_t *, exec),
        (cudaGraph_t, graph), (unsigned long long, flags))

FORWARD(cudaGraphExecDestroy, NEEDS_CONTEXT, cuGraphExecDestroy, (cudaGraphExec_t, exec))

FORWARD_WITH_PTSZ(cudaGraphUpload, cudaGraphUpload_ptsz, NEEDS_CONTEXT, cuGraphUpload,
                  (cudaGraphExec_t, exec), (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaGraphLaunch, cudaGraphLaunch_ptsz, NEEDS_CONTEXT, cuGraphLaunch,
                  (cudaGraphExec_t, exec), (cudaStream_t, stream))

FORWARD(cudaGraphInstantiateWithParams, NEEDS_CONTEXT, cuGraphInstantiateWithParams,
        (cudaGraphExec_t *, exec), (cudaGraph_t, graph),
        (cudaGraphInstantiateParams *, parameters, CUDA_GRAPH_INSTANTIATE_PARAMS *))

/* Written by hand, because the stream is inside the parameters, which are also an output. */
__typeof__(cudaGraphInstantiateWithParams) cudaGraphInstantiateWithParams_ptsz;
cudaError_t cudaGraphInstantiateWithParams_ptsz(cudaGraphExec_t *exec, cudaGraph_t graph,
                                                cudaGraphInstantiateParams *parameters) {
    LOGGED_AS(cudaGraphInstantiateWithParams, cudaGraphInstantiateWithParams_ptsz, exec, graph,
              parameters);
    if (!parameters || parameters->uploadStream)
        return cudaGraphInstantiateWithParams(exec, graph, parameters);
    parameters->uploadStream = cudaStreamPerThread;
    const cudaError_t result = cudaGraphInstantiateWithParams(exec, graph, parameters);
    parameters->uploadStream = NULL;
    return result;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome) {
    LOGGED(cudaGraphExecUpdate, exec, graph, outcome);
    CHECK(runtime_init());
    REQUIRE(exec && graph);
    CHECK(enter_context());
    CUgraphExecUpdateResultInfo unwanted;
    return finish(driver.cuGraphExecUpdate(
        exec, graph, outcome ? (CUgraphExecUpdateResultInfo *)outcome : &unwanted));
}

FORWARD(cudaGraphExecGetFlags, NEEDS_CONTEXT, cuGraphExecGetFlags, (cudaGraphExec_t, exec),
        (unsigned long long *, flags, cuuint64_t *))

FORWARD(cudaGraphExecGetId, NEEDS_CONTEXT, cuGraphExecGetId_v13010, (cudaGraphExec_t, exec),
        (unsigned int *, id))

FORWARD(cudaGraphNodeGetEnabled, NEEDS_DRIVER, cuGraphNodeGetEnabled, (cudaGraphExec_t, exec),
        (cudaGraphNode_t, node), (unsigned int *, enabled))

FORWARD(cudaGraphNodeSetEnabled, NEEDS_DRIVER, cuGraphNodeSetEnabled, (cudaGraphExec_t, exec),
        (cudaGraphNode_t, node), (unsigned int, enabled))
