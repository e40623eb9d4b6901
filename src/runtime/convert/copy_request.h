/* Turns one of the runtime's copies into a call of the driver. */
#ifndef CONVERT_COPY_REQUEST_H
#define CONVERT_COPY_REQUEST_H

#include "driver/ordering.h"
#include "runtime/convert/copy_descriptor.h"

/* Both need a current context and a size above 0. */
Status copy_bytes(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                  Ordering ordering);
Status copy_rectangle(const CopySide *to, const CopySide *from, size_t width, size_t height,
                      enum cudaMemcpyKind kind, Ordering ordering);

#endif
