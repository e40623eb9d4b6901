/* The runtime's handle for a device's primary context or for a green context. */
#ifndef RUNTIME_EXECUTION_CONTEXT_H
#define RUNTIME_EXECUTION_CONTEXT_H

#include "runtime/runtime.h"

struct cudaExecutionContext_st {
    int device;
    CUgreenCtx green;     /* null for a primary context */
    CUcontext as_context; /* of the green context */
    cudaExecutionContext_t next;
};

Status execution_context_for_device(int device, cudaExecutionContext_t *execution);
Status execution_context_create(CUdevResourceDesc resources, int device,
                                cudaExecutionContext_t *execution);
Status execution_context_destroy(cudaExecutionContext_t execution);

/* Returns the current context for a null handle, and restarts a primary context that was reset. */
Status execution_context_resolve(cudaExecutionContext_t execution, CUcontext *context);
/* Returns NULL for a context that is neither primary nor one of our green ones. */
cudaExecutionContext_t execution_context_of(CUcontext context);

#endif
