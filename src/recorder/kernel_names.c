#include "recorder/kernel_names.h"

#include "recorder/record.h"
#include "recorder/table.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_NAMES = 12
};

static Table graphs;

Text name_of_kernel(CUfunction function) {
    const char *name = NULL;
    if (function && behind.cuKernelGetName(&name, (CUkernel)function) != CUDA_SUCCESS)
        behind.cuFuncGetName(&name, function);
    return name ? intern(name) : 0;
}

typedef struct {
    unsigned count;
    Text names[MOST_NAMES + 1];
} Names;

static void add_name(Names *found, Text name) {
    for (unsigned i = 0; i < found->count; i++)
        if (found->names[i] == name)
            return;
    found->names[found->count] = found->count < MOST_NAMES ? name : 0;
    found->count++;
}

static void collect(Names *found, CUgraph graph) {
    size_t count = 0;
    CUgraphNode *nodes = behind.cuGraphGetNodes(graph, NULL, &count) == CUDA_SUCCESS && count > 0
                             ? (CUgraphNode *)calloc(count, sizeof *nodes)
                             : NULL;
    if (!nodes || behind.cuGraphGetNodes(graph, nodes, &count) != CUDA_SUCCESS)
        count = 0;
    for (size_t i = 0; i < count && found->count <= MOST_NAMES; i++) {
        CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
        CUDA_KERNEL_NODE_PARAMS kernel = {0};
        CUgraph child = NULL;
        behind.cuGraphNodeGetType(nodes[i], &type);
        if (type == CU_GRAPH_NODE_TYPE_KERNEL &&
            behind.cuGraphKernelNodeGetParams(nodes[i], &kernel) == CUDA_SUCCESS)
            add_name(found, name_of_kernel(kernel.func ? kernel.func : (CUfunction)kernel.kern));
        if (type == CU_GRAPH_NODE_TYPE_GRAPH &&
            behind.cuGraphChildGraphNodeGetGraph(nodes[i], &child) == CUDA_SUCCESS)
            collect(found, child);
    }
    free((void *)nodes);
}

static Text joined(const Names *found) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return 0;
    for (unsigned i = 0; i < found->count; i++)
        fprintf(stream, "%s%s", i ? "\n" : "", record->texts + found->names[i]);
    const Text result = fclose(stream) == 0 ? intern(text) : 0;
    free(text);
    return result;
}

void note_instantiated(CUgraphExec exec, CUgraph graph) {
    Names found = {0};
    collect(&found, graph);
    const Text names = joined(&found);
    note_graph_destroyed(exec);
    lock_record();
    table_add(&graphs, (Entry){.key = (uintptr_t)exec, .value = names});
    unlock_record();
}

void note_graph_destroyed(CUgraphExec exec) {
    lock_record();
    Entry *entry = table_find(&graphs, (uintptr_t)exec);
    if (entry)
        table_remove(&graphs, entry);
    unlock_record();
}

Text kernels_of_graph(CUgraphExec exec) {
    lock_record();
    const Entry *entry = table_find(&graphs, (uintptr_t)exec);
    const Text names = entry ? (Text)entry->value : 0;
    unlock_record();
    return names;
}
