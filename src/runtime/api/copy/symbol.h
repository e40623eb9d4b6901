/* Shared by symbol copies and by the graph nodes that make them. */
#ifndef COPY_SYMBOL_H
#define COPY_SYMBOL_H

#include "driver/driver.h"

/* Binds a context, checks a copy to or from part of a variable, and finds that part's address. */
Status locate_symbol_target(const void *symbol, size_t offset, size_t size,
                            enum cudaMemcpyKind kind, void **to);
Status locate_symbol_source(const void *symbol, size_t offset, size_t size,
                            enum cudaMemcpyKind kind, void **from);

#endif
