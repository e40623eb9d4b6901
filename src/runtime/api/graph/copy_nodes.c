/* Copy nodes. Every form of copy becomes a 3D one, to add a node, set it, or update it in an
   executable graph. */
#include "runtime/api/copy/symbol.h"
#include "runtime/api/entry.h"
#include "runtime/convert/copy_descriptor.h"

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const struct cudaMemcpy3DParms *parameters) {
    LOGGED(cudaGraphAddMemcpyNode, node, graph, dependencies, count, parameters);
    CUcontext context = NULL;
    CUDA_MEMCPY3D copy;
    CHECK(enter_named_context(&context));
    CHECK(describe_copy_3d(parameters, &copy));
    return finish(driver.cuGraphAddMemcpyNode(node, graph, dependencies, count, &copy, context));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemcpy3DParms *parameters) {
    LOGGED(cudaGraphMemcpyNodeSetParams, node, parameters);
    CUDA_MEMCPY3D copy;
    CHECK(enter_context());
    CHECK(describe_copy_3d(parameters, &copy));
    return finish(driver.cuGraphMemcpyNodeSetParams(node, &copy));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemcpy3DParms *parameters) {
    LOGGED(cudaGraphExecMemcpyNodeSetParams, exec, node, parameters);
    CUcontext context = NULL;
    CUDA_MEMCPY3D copy;
    CHECK(enter_named_context(&context));
    CHECK(describe_copy_3d(parameters, &copy));
    return finish(driver.cuGraphExecMemcpyNodeSetParams(exec, node, &copy, context));
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node,
                                         struct cudaMemcpy3DParms *parameters) {
    LOGGED(cudaGraphMemcpyNodeGetParams, node, parameters);
    CUDA_MEMCPY3D copy = {0};
    CHECK(enter_context());
    REQUIRE(parameters);
    CHECK(driver.cuGraphMemcpyNodeGetParams(node, &copy));
    return finish(read_copy_3d(&copy, parameters));
}

static struct cudaMemcpy3DParms one_run(void *to, const void *from, size_t size,
                                        enum cudaMemcpyKind kind) {
    return (struct cudaMemcpy3DParms){
        .srcPtr.ptr = (void *)from, .dstPtr.ptr = to, .extent = {size, 1, 1}, .kind = kind};
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count, void *to,
                                     const void *from, size_t size, enum cudaMemcpyKind kind) {
    LOGGED(cudaGraphAddMemcpyNode1D, node, graph, dependencies, count, to, from, size, kind);
    const struct cudaMemcpy3DParms parameters = one_run(to, from, size, kind);
    return cudaGraphAddMemcpyNode(node, graph, dependencies, count, &parameters);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t count,
                                           const void *symbol, const void *from, size_t size,
                                           size_t offset, enum cudaMemcpyKind kind) {
    LOGGED(cudaGraphAddMemcpyNodeToSymbol, node, graph, dependencies, count, symbol, from, size,
           offset, kind);
    void *to = NULL;
    CHECK(locate_symbol_target(symbol, offset, size, kind, &to));
    return cudaGraphAddMemcpyNode1D(node, graph, dependencies, count, to, from, size, kind);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies, size_t count,
                                             void *to, const void *symbol, size_t size,
                                             size_t offset, enum cudaMemcpyKind kind) {
    LOGGED(cudaGraphAddMemcpyNodeFromSymbol, node, graph, dependencies, count, to, symbol, size,
           offset, kind);
    void *from = NULL;
    CHECK(locate_symbol_source(symbol, offset, size, kind, &from));
    return cudaGraphAddMemcpyNode1D(node, graph, dependencies, count, to, from, size, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
                                           size_t size, enum cudaMemcpyKind kind) {
    LOGGED(cudaGraphMemcpyNodeSetParams1D, node, to, from, size, kind);
    const struct cudaMemcpy3DParms parameters = one_run(to, from, size, kind);
    return cudaGraphMemcpyNodeSetParams(node, &parameters);
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *from, size_t size, size_t offset,
                                                 enum cudaMemcpyKind kind) {
    LOGGED(cudaGraphMemcpyNodeSetParamsToSymbol, node, symbol, from, size, offset, kind);
    void *to = NULL;
    CHECK(locate_symbol_target(symbol, offset, size, kind, &to));
    return cudaGraphMemcpyNodeSetParams1D(node, to, from, size, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to,
                                                   const void *symbol, size_t size, size_t offset,
                                                   enum cudaMemcpyKind kind) {
    LOGGED(cudaGraphMemcpyNodeSetParamsFromSymbol, node, to, symbol, size, offset, kind);
    void *from = NULL;
    CHECK(locate_symbol_source(symbol, offset, size, kind, &from));
    return cudaGraphMemcpyNodeSetParams1D(node, to, from, size, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                               const void *from, size_t size,
                                               enum cudaMemcpyKind kind) {
    LOGGED(cudaGraphExecMemcpyNodeSetParams1D, exec, node, to, from, size, kind);
    const struct cudaMemcpy3DParms parameters = one_run(to, from, size, kind);
    return cudaGraphExecMemcpyNodeSetParams(exec, node, &parameters);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void *symbol, const void *from,
                                                     size_t size, size_t offset,
                                                     enum cudaMemcpyKind kind) {
    LOGGED(cudaGraphExecMemcpyNodeSetParamsToSymbol, exec, node, symbol, from, size, offset, kind);
    void *to = NULL;
    CHECK(locate_symbol_target(symbol, offset, size, kind, &to));
    return cudaGraphExecMemcpyNodeSetParams1D(exec, node, to, from, size, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *to, const void *symbol, size_t size,
                                                       size_t offset, enum cudaMemcpyKind kind) {
    LOGGED(cudaGraphExecMemcpyNodeSetParamsFromSymbol, exec, node, to, symbol, size, offset, kind);
    void *from = NULL;
    CHECK(locate_symbol_source(symbol, offset, size, kind, &from));
    return cudaGraphExecMemcpyNodeSetParams1D(exec, node, to, from, size, kind);
}
