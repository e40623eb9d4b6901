// C++ overloads of event and graph functions.
#ifndef CUDART_LITE_SHIM_OBJECT_OVERLOADS_H
#define CUDART_LITE_SHIM_OBJECT_OVERLOADS_H

#include <cuda_runtime_compat.h>

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                        cudaGraphNode_t * /*failed*/, char * /*log*/,
                                        size_t /*log_size*/) {
    return cudaGraphInstantiateWithFlags(exec, graph, 0);
}

#endif
