/* What the copy entry points share. */
#ifndef API_MEMCPY_H
#define API_MEMCPY_H

#include "api/copy_descriptor.h"
#include "api/entry.h"

/* These two need a context, and something to copy. */
Status copy_bytes(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                  Ordering ordering);
Status copy_rectangle(CopySide to, CopySide from, size_t width, size_t height,
                      enum cudaMemcpyKind kind, Ordering ordering);

/* For a copy that has passed the runtime's checks. Each returns false if the driver should have it.
 */
bool stage_run(void *to, const void *from, size_t size, enum cudaMemcpyKind kind, Ordering ordering,
               Status *status);
bool stage_pitched(CopySide to, CopySide from, struct cudaExtent box, enum cudaMemcpyKind kind,
                   Ordering ordering, Status *status);

/* Binds a context, checks a copy to or from part of a variable, and gives that part's address. */
Status locate_symbol_target(const void *symbol, size_t offset, size_t size,
                            enum cudaMemcpyKind kind, void **to);
Status locate_symbol_source(const void *symbol, size_t offset, size_t size,
                            enum cudaMemcpyKind kind, void **from);

#endif
