#include "recorder/kernel_names.h"

#include "observe/table.h"
#include "recorder/record.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_NAMES = 12,
    REMEMBERED_FUNCTIONS = 1 << 14
};

static Table graphs;

static const char *ask_for_name(CUfunction function, bool as_kernel) {
    const char *name = NULL;
    const CUresult result = as_kernel ? behind.cuKernelGetName(&name, (CUkernel)function)
                                      : behind.cuFuncGetName(&name, function);
    return result == CUDA_SUCCESS ? name : NULL;
}

/* The driver takes a microsecond to refuse a handle of the other kind, so each handle's kind is
   remembered. */
Text name_of_kernel(CUfunction function) {
    static _Atomic(CUfunction) functions[REMEMBERED_FUNCTIONS];
    _Atomic(CUfunction) *known = &functions[fold(0, (uintptr_t)function) % REMEMBERED_FUNCTIONS];
    const bool seems_a_kernel = *known != function;
    const char *name = function ? ask_for_name(function, seems_a_kernel) : NULL;
    if (function && !name) {
        name = ask_for_name(function, !seems_a_kernel);
        *known = seems_a_kernel ? function : NULL;
    }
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
