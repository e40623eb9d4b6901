/* Executable graphs. */
#include "api/entry.h"

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
    CHECK(enter_context());
    return finish(driver.cuGraphInstantiateWithFlags(exec, graph, flags));
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags) {
    return cudaGraphInstantiateWithFlags(exec, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
    CHECK(enter_context());
    return finish(driver.cuGraphExecDestroy(exec));
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
    CHECK(enter_context());
    return finish(driver.cuGraphUpload(exec, stream));
}
PTSZ_TWIN(cudaGraphUpload, (cudaGraphExec_t exec, cudaStream_t stream), (exec, stream))

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
    CHECK(enter_context());
    return finish(driver.cuGraphLaunch(exec, stream));
}
PTSZ_TWIN(cudaGraphLaunch, (cudaGraphExec_t exec, cudaStream_t stream), (exec, stream))
