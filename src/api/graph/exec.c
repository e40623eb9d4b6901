/* Executable graphs. */
#include "api/entry.h"

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
    LOGGED(cudaGraphInstantiateWithFlags, exec, graph, flags);
    CHECK(enter_context());
    return finish(driver.cuGraphInstantiateWithFlags(exec, graph, flags));
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags) {
    LOGGED(cudaGraphInstantiate, exec, graph, flags);
    return cudaGraphInstantiateWithFlags(exec, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
    LOGGED(cudaGraphExecDestroy, exec);
    CHECK(enter_context());
    return finish(driver.cuGraphExecDestroy(exec));
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
    LOGGED(cudaGraphUpload, exec, stream);
    CHECK(enter_context());
    return finish(driver.cuGraphUpload(exec, stream));
}
PTSZ_TWIN(cudaGraphUpload, (cudaGraphExec_t exec, cudaStream_t stream), (exec, stream))

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
    LOGGED(cudaGraphLaunch, exec, stream);
    CHECK(enter_context());
    return finish(driver.cuGraphLaunch(exec, stream));
}
PTSZ_TWIN(cudaGraphLaunch, (cudaGraphExec_t exec, cudaStream_t stream), (exec, stream))

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *parameters) {
    LOGGED(cudaGraphInstantiateWithParams, exec, graph, parameters);
    CHECK(enter_context());
    return finish(driver.cuGraphInstantiateWithParams(exec, graph,
                                                      (CUDA_GRAPH_INSTANTIATE_PARAMS *)parameters));
}

/* Not a plain twin, because the stream is inside the parameters, which are also an output. */
__typeof__(cudaGraphInstantiateWithParams) cudaGraphInstantiateWithParams_ptsz;
cudaError_t cudaGraphInstantiateWithParams_ptsz(cudaGraphExec_t *exec, cudaGraph_t graph,
                                                cudaGraphInstantiateParams *parameters) {
    LOGGED(cudaGraphInstantiateWithParams_ptsz, exec, graph, parameters);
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

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags) {
    LOGGED(cudaGraphExecGetFlags, exec, flags);
    CHECK(enter_context());
    return finish(driver.cuGraphExecGetFlags(exec, (cuuint64_t *)flags));
}

cudaError_t cudaGraphExecGetId(cudaGraphExec_t exec, unsigned int *id) {
    LOGGED(cudaGraphExecGetId, exec, id);
    CHECK(enter_context());
    return finish(driver.cuGraphExecGetId_v13010(exec, id));
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned int *enabled) {
    LOGGED(cudaGraphNodeGetEnabled, exec, node, enabled);
    CHECK(runtime_init());
    return finish(driver.cuGraphNodeGetEnabled(exec, node, enabled));
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned int enabled) {
    LOGGED(cudaGraphNodeSetEnabled, exec, node, enabled);
    CHECK(runtime_init());
    return finish(driver.cuGraphNodeSetEnabled(exec, node, enabled));
}
