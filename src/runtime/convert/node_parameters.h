/* Translates the parameters of graph nodes, to the driver and back. */
#ifndef CONVERT_NODE_PARAMETERS_H
#define CONVERT_NODE_PARAMETERS_H

#include "driver/driver.h"

Status to_driver_kernel_node(const struct cudaKernelNodeParams *from, CUDA_KERNEL_NODE_PARAMS *to);
/* Fails for a kernel that has no registered stub. */
Status from_driver_kernel_node(const CUDA_KERNEL_NODE_PARAMS *from,
                               struct cudaKernelNodeParams *to);

/* Most types of node have the same layout on both sides. */
typedef union {
    struct cudaGraphNodeParams runtime;
    CUgraphNodeParams driver;
} NodeParameters;

Status to_driver_node(const struct cudaGraphNodeParams *from, NodeParameters *to);
/* Copies back what the driver wrote when it added the node. */
void take_node_outputs(const NodeParameters *added, struct cudaGraphNodeParams *to);
Status from_driver_node(const CUgraphNodeParams *from, struct cudaGraphNodeParams *to);
Status to_runtime_node_type(CUgraphNodeType type, enum cudaGraphNodeType *runtime_type);

#endif
