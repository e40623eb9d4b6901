/* Offers copies to the staging engine, and counts what it does with them. */
#ifndef CONVERT_STAGED_COPY_H
#define CONVERT_STAGED_COPY_H

#include "convert/copy_descriptor.h"
#include "staging/staging.h"

/* Each needs a current context. It returns false to fall back to the driver, as it does when
   `staging` is NULL. */
bool stage_run(Staging *staging, void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
               Ordering ordering, Status *status);
bool stage_pitched(Staging *staging, const CopySide *to, const CopySide *from,
                   struct cudaExtent box, enum cudaMemcpyKind kind, Ordering ordering,
                   Status *status);

#endif
