/* What src/ needs to know about the major version that it is built for. CUDA 12 has a file of this
   name too. */
#ifndef COMPAT_CUDA13_MAJOR_H
#define COMPAT_CUDA13_MAJOR_H

#include "cuda_runtime_compat.h"

#include <limits.h>

/* The driver functions that only this folder calls. Each becomes the field name_vVERSION. */
#define MAJOR_DRIVER_FUNCTIONS(X) X(cuMemcpy3DBatchAsync, 13000) X(cuMemcpyBatchAsync, 13000)

enum {
    FOLLOWED_VERSION = 13000,      /* where minors differ, and the launcher names none */
    LAST_NODE_ATTRIBUTE = INT_MAX, /* the driver validates them all */
    FILLS_LATER_FUNCTION_ATTRIBUTES = 1
};

static inline int *locality_field(struct cudaPointerAttributes *attributes) {
    return &attributes->localityDomainOrdinal;
}

#endif
