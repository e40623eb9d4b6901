/* The driver's log of errors. */
#include "model.h"

#include <stdio.h>

static const char *latest;
static CUlogIterator written;

CUresult logged(CUresult error, const char *reason) {
    latest = reason;
    written++;
    return error;
}

CUresult cuLogsCurrent(CUlogIterator *position, unsigned flags) {
    LOCKED();
    VALID(position && flags == 0);
    *position = written;
    return CUDA_SUCCESS;
}

/* Only the latest message is kept. */
CUresult cuLogsDumpToMemory(CUlogIterator *position, char *buffer, size_t *size, unsigned flags) {
    LOCKED();
    VALID(position && buffer && size && flags == 0);
    *size = *position == written ? 0 : (size_t)snprintf(buffer, *size, "[CUDA][E] %s\n", latest);
    *position = written;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
    *name = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : "CUDA_ERROR_OTHER";
    return CUDA_SUCCESS;
}
