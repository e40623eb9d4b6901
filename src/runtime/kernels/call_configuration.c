#include "runtime/kernels/call_configuration.h"

#include <stdbool.h>
#include <stdlib.h>

typedef struct Entry {
    CallConfiguration configuration;
    struct Entry *below;
} Entry;

/* The top entry is thread-local, so only nested launches allocate. */
static _Thread_local struct {
    Entry top;
    bool occupied;
} stack;

Status push_call_configuration(const CallConfiguration *configuration) {
    Entry *below = NULL;
    if (stack.occupied) {
        below = malloc(sizeof *below);
        if (!below)
            return cudaErrorMemoryAllocation;
        *below = stack.top;
    }
    stack.top = (Entry){*configuration, below};
    stack.occupied = true;
    return cudaSuccess;
}

Status pop_call_configuration(CallConfiguration *configuration) {
    if (!stack.occupied)
        return cudaErrorMissingConfiguration;
    Entry *below = stack.top.below;
    *configuration = stack.top.configuration;
    stack.occupied = below != NULL;
    if (below) {
        stack.top = *below;
        free(below);
    }
    return cudaSuccess;
}
