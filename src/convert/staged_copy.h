/* Offers copies to the staging engine, and counts what it does with them. */
#ifndef CONVERT_STAGED_COPY_H
#define CONVERT_STAGED_COPY_H

#include "convert/copy_descriptor.h"
#include "driver/ordering.h"

/* The copy must have passed the runtime's checks. Each returns false to fall back to the driver. */
bool stage_run(void *to, const void *from, size_t size, enum cudaMemcpyKind kind, Ordering ordering,
               Status *status);
bool stage_pitched(const CopySide *to, const CopySide *from, struct cudaExtent box,
                   enum cudaMemcpyKind kind, Ordering ordering, Status *status);

#endif
