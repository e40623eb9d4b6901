#include "runtime/execution_context.h"

#include "runtime/primary.h"

#include <stdlib.h>

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static cudaExecutionContext_t handles;

/* The caller has just made a successful driver call, so this is not a forked child, where the lock
   might be held for ever. */
static Status find_or_add(struct cudaExecutionContext_st wanted,
                          cudaExecutionContext_t *execution) {
    pthread_mutex_lock(&list_lock);
    cudaExecutionContext_t found = handles;
    while (found && (found->device != wanted.device || found->green != wanted.green))
        found = found->next;
    if (!found) {
        wanted.next = handles;
        found = malloc(sizeof *found);
        if (found) {
            *found = wanted;
            handles = found;
        }
    }
    pthread_mutex_unlock(&list_lock);
    *execution = found;
    return found ? cudaSuccess : cudaErrorMemoryAllocation;
}

Status execution_context_for_device(int device, cudaExecutionContext_t *execution) {
    CUcontext primary = NULL;
    TRY(check_device(device));
    TRY(primary_acquire(device, &primary));
    return find_or_add((struct cudaExecutionContext_st){.device = device}, execution);
}

Status execution_context_create(CUdevResourceDesc resources, int device,
                                cudaExecutionContext_t *execution) {
    struct cudaExecutionContext_st made = {.device = device};
    TRY(driver.cuGreenCtxCreate(&made.green, resources, device, CU_GREEN_CTX_DEFAULT_STREAM));
    Status status = driver.cuCtxFromGreenCtx(&made.as_context, made.green);
    if (status == 0)
        status = find_or_add(made, execution);
    if (status != 0)
        driver.cuGreenCtxDestroy(made.green);
    return status;
}

/* Checks that the handle is ours, and removes a green context from the list if asked to. A handle
   is never trusted: in a node's parameters it lies in bytes that an older program may have left
   unset. */
static Status look_up(cudaExecutionContext_t execution, bool unlist_green) {
    if (runtime.forked)
        return cudaErrorInitializationError;
    pthread_mutex_lock(&list_lock);
    cudaExecutionContext_t *link = &handles;
    while (*link && *link != execution)
        link = &(*link)->next;
    const bool found = *link && (!unlist_green || execution->green);
    if (found && unlist_green)
        *link = execution->next;
    pthread_mutex_unlock(&list_lock);
    return found ? cudaSuccess : cudaErrorInvalidValue;
}

Status execution_context_destroy(cudaExecutionContext_t execution) {
    /* Remove it from the list first, since another thread may be given the same driver handle at
       once. */
    TRY(look_up(execution, true));
    const Status status = driver.cuGreenCtxDestroy(execution->green);
    free(execution);
    return status;
}

Status execution_context_resolve(cudaExecutionContext_t execution, CUcontext *context) {
    if (!execution)
        return driver.cuCtxGetCurrent(context);
    TRY(look_up(execution, false));
    *context = execution->as_context;
    return execution->green ? cudaSuccess : primary_acquire(execution->device, context);
}

cudaExecutionContext_t execution_context_of(CUcontext context) {
    cudaExecutionContext_t found = NULL;
    if (!context)
        return NULL;
    for (int device = 0; device < runtime.device_count; device++)
        if (context == runtime.devices[device].primary)
            return execution_context_for_device(device, &found) == 0 ? found : NULL;
    pthread_mutex_lock(&list_lock);
    for (found = handles; found && found->as_context != context && (void *)found->green != context;)
        found = found->next;
    pthread_mutex_unlock(&list_lock);
    return found;
}
