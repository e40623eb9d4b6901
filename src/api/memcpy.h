#ifndef API_MEMCPY_H
#define API_MEMCPY_H

#include "api/entry.h"

/* Needs a context, and a size above 0. */
Status copy_bytes(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                  Ordering ordering);

#endif
