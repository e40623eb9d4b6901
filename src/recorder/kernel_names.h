/* The mangled names of kernels, alone or in a graph. */
#ifndef RECORDER_KERNEL_NAMES_H
#define RECORDER_KERNEL_NAMES_H

#include "observe/process_record.h"
#include "recorder/behind.h"

/* Takes a CUkernel too. Returns the empty text if the driver cannot say. */
Text name_of_kernel(CUfunction function);

void note_instantiated(CUgraphExec exec, CUgraph graph);
void note_graph_destroyed(CUgraphExec exec);
/* Returns the distinct names, separated by newlines. An empty line stands for more. */
Text kernels_of_graph(CUgraphExec exec);

#endif
