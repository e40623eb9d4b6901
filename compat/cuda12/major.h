/* What src/ needs to know about the major version that it is built for. CUDA 13 has a file of this
   name too. */
#ifndef COMPAT_CUDA12_MAJOR_H
#define COMPAT_CUDA12_MAJOR_H

#include "cuda_runtime_compat.h"

/* The old forms call the driver's old forms, which are all that an early 12.x driver has. Each
   becomes the field name_vVERSION. */
/* clang-format off */
#define MAJOR_DRIVER_FUNCTIONS(X) \
    X(cuEventElapsedTime, 2000) \
    X(cuFuncSetAttribute, 9000) \
    X(cuFuncSetCacheConfig, 3000) \
    X(cuGraphAddDependencies, 10000) \
    X(cuGraphAddNode, 12020) \
    X(cuGraphGetEdges, 10000) \
    X(cuGraphNodeGetDependencies, 10000) \
    X(cuGraphNodeGetDependentNodes, 10000) \
    X(cuGraphRemoveDependencies, 10000) \
    X(cuLaunchCooperativeKernelMultiDevice, 9000) \
    X(cuMemAdvise, 8000) \
    X(cuMemPrefetchAsync, 8000) \
    X(cuMemcpy3DBatchAsync, 12080) \
    X(cuMemcpyBatchAsync, 12080) \
    X(cuStreamGetCaptureInfo, 11030) \
    X(cuStreamUpdateCaptureDependencies, 11030)
/* clang-format on */

enum {
    FOLLOWED_VERSION = 12090, /* where minors differ, and the launcher names none */
    LAST_NODE_ATTRIBUTE = cudaLaunchAttributePreferredSharedMemoryCarveout,
    FILLS_LATER_FUNCTION_ATTRIBUTES = 0
};

static inline int *locality_field(struct cudaPointerAttributes *attributes) {
    (void)attributes;
    return NULL;
}

#endif
