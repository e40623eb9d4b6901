/* Graphs that are one chain of work. An executable graph shares the nodes of its graph. */
#include "model.h"

#include <unistd.h>

static unsigned live_executables;

CUgraphNode append_node(CUgraph graph, Work work) {
    CUgraphNode *link = &graph->nodes;
    while (*link)
        link = &(*link)->next;
    const bool has_dependency = graph->nodes != NULL;
    *link = new_zeroed(sizeof **link);
    **link = (struct CUgraphNode_st){.work = work, .has_dependency = has_dependency};
    return *link;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
    ENTER();
    VALID(graph && flags == 0);
    *graph = new_zeroed(sizeof **graph);
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
    ENTER();
    VALID(graph);
    return CUDA_SUCCESS;
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
    ENTER();
    VALID(graph && count);
    size_t found = 0;
    for (CUgraphNode node = graph->nodes; node && (!nodes || found < *count); node = node->next) {
        if (nodes)
            nodes[found] = node;
        found++;
    }
    *count = found;
    return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type) {
    ENTER();
    VALID(node);
    *type = node->work.type;
    return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *dependencies,
                                    CUgraphEdgeData *edges, size_t *count) {
    ENTER();
    VALID(node && count);
    NEED(!dependencies && !edges, NOT_SUPPORTED);
    *count = node->has_dependency;
    return CUDA_SUCCESS;
}

CUresult cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags) {
    ENTER();
    VALID(graph && path && (flags & CU_GRAPH_DEBUG_DOT_FLAGS_RUNTIME_TYPES));
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph, unsigned long long flags) {
    ENTER_CONTEXT();
    VALID(exec && graph && flags == 0);
    await_no_copies(current_context());
    *exec = new_zeroed(sizeof **exec);
    **exec = (struct CUgraphExec_st){graph, current_context(), current_context()->id};
    live_executables++;
    current_context()->live_graphs++;
    current_context()->graph_bytes = 2 << 20;
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec exec) {
    ENTER();
    VALID(exec && exec->graph);
    /* The real one has gone with its context. */
    if (!exec->context->alive || exec->context->id != exec->context_id)
        abort();
    await_no_copies(exec->context);
    exec->graph = NULL;
    exec->context->live_graphs--;
    live_executables--;
    return CUDA_SUCCESS;
}

CUresult cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo *outcome) {
    ENTER();
    VALID(exec && graph && outcome);
    NEED(exec->graph == graph, NOT_SUPPORTED);
    *outcome = (CUgraphExecUpdateResultInfo){0};
    return CUDA_SUCCESS;
}

CUresult cuGraphUpload(CUgraphExec exec, CUstream stream) {
    ENTER();
    VALID(exec);
    return resolve_stream(&stream);
}

/* A graph that begins with such work is, at worst, behind that of every other stream. */
static bool shares_the_queue_of_kernels(const Work *work) {
    return work->signal_count > 0 || (work->copy.dstMemoryType == CU_MEMORYTYPE_DEVICE &&
                                      work->rows.width * work->rows.height < SMALL_COPY);
}

static void linger(void *unused) {
    (void)unused;
    usleep(200000);
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
    ENTER();
    VALID(exec && exec->graph && exec->context->id == exec->context_id);
    TRY(await_turn(&stream));
    if (exec->graph->nodes && shares_the_queue_of_kernels(&exec->graph->nodes->work) &&
        !stream->capture)
        enqueue(stream, (Work){.type = CU_GRAPH_NODE_TYPE_EMPTY, .awaits_context = true});
    stream->capture_spoiled = stream->capture != NULL;
    NEED(!stream->capture, STREAM_CAPTURE_UNSUPPORTED);
    if (setting("SIM_LAUNCH_RETURNS_EARLY", 0))
        enqueue(stream, (Work){.host_function = linger});
    for (CUgraphNode node = exec->graph->nodes; node; node = node->next)
        TRY(is_pageable_download(&node->work) && !setting("SIM_LAUNCH_RETURNS_EARLY", 0)
                ? submit_and_hold(stream, node->work)
                : submit(stream, node->work, !node->next && setting("CUDA_LAUNCH_BLOCKING", 0)));
    return CUDA_SUCCESS;
}

unsigned sim_live_executable_graphs(void) {
    LOCKED();
    return live_executables;
}
