// Looks at graphs, and runs them.
#pragma once

#include "fixtures.h"

cudaGraph_t new_graph();
std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t graph);
cudaGraphExec_t instantiate(cudaGraph_t graph);
void run(cudaGraphExec_t exec);
// Prints each step.
void run_graph(cudaGraph_t graph);

// A copy or fill node as the driver holds it, without its addresses.
std::string driver_view(cudaGraphNode_t node);
// Captures a call, and prints its result with the nodes that it made.
void see_captured(const char *text, const std::function<int(cudaStream_t stream)> &call);
#define SEE_CAPTURED(...) \
    see_captured(#__VA_ARGS__, [&](cudaStream_t stream) -> int { return __VA_ARGS__; })
