/* Nodes of any type, through the general form of their parameters. */
#include "runtime/api/entry.h"
#include "runtime/convert/node_parameters.h"
#include "runtime/execution_context.h"

/* From this driver version on, every type of node can name its context. Earlier functions reject
   one. */
static bool has_13_4(void) {
    return driver.version >= 13040;
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *edges,
                             size_t count, struct cudaGraphNodeParams *parameters) {
    LOGGED(cudaGraphAddNode, node, graph, dependencies, edges, count, parameters);
    NodeParameters translated;
    CHECK(enter_context());
    CHECK(to_driver_node(parameters, &translated));
    CHECK((has_13_4() ? driver.cuGraphAddNode_v13040 : driver.cuGraphAddNode)(
        node, graph, dependencies, (const CUgraphEdgeData *)edges, count, &translated.driver));
    take_node_outputs(&translated, parameters);
    return cudaSuccess;
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *parameters) {
    LOGGED(cudaGraphNodeSetParams, node, parameters);
    NodeParameters translated;
    CHECK(enter_context());
    CHECK(to_driver_node(parameters, &translated));
    return finish((has_13_4() ? driver.cuGraphNodeSetParams_v13040
                              : driver.cuGraphNodeSetParams)(node, &translated.driver));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       struct cudaGraphNodeParams *parameters) {
    LOGGED(cudaGraphExecNodeSetParams, exec, node, parameters);
    NodeParameters translated;
    CHECK(enter_context());
    CHECK(to_driver_node(parameters, &translated));
    return finish(driver.cuGraphExecNodeSetParams(exec, node, &translated.driver));
}

cudaError_t cudaGraphNodeGetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *parameters) {
    LOGGED(cudaGraphNodeGetParams, node, parameters);
    CUgraphNodeParams found = {0};
    CHECK(enter_context());
    REQUIRE(parameters);
    CHECK(driver.cuGraphNodeGetParams_v13020(node, &found));
    return finish(from_driver_node(&found, parameters));
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type) {
    LOGGED(cudaGraphNodeGetType, node, type);
    CUgraphNodeType found = CU_GRAPH_NODE_TYPE_EMPTY;
    CHECK(enter_context());
    REQUIRE(type);
    CHECK(driver.cuGraphNodeGetType(node, &found));
    return finish(to_runtime_node_type(found, type));
}

cudaError_t cudaGraphConditionalHandleCreate_v2(cudaGraphConditionalHandle *handle,
                                                cudaGraph_t graph, cudaExecutionContext_t execution,
                                                unsigned int initial_value, unsigned int flags) {
    LOGGED(cudaGraphConditionalHandleCreate_v2, handle, graph, execution, initial_value, flags);
    CUcontext context = NULL;
    CHECK(runtime_init());
    const Status status = execution_context_resolve(execution, &context);
    /* NVIDIA's runtime does not keep this failure as the last error. */
    if (lacks_driver(status))
        return (cudaError_t)status;
    CHECK(status);
    CHECK(context ? cudaSuccess : cudaErrorDeviceUninitialized);
    return finish(driver.cuGraphConditionalHandleCreate((CUgraphConditionalHandle *)handle, graph,
                                                        context, initial_value, flags));
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned int initial_value, unsigned int flags) {
    LOGGED(cudaGraphConditionalHandleCreate, handle, graph, initial_value, flags);
    return cudaGraphConditionalHandleCreate_v2(handle, graph, NULL, initial_value, flags);
}
