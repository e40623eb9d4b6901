/* Makes pinning host memory faster. It knows the driver, and not the runtime. */
#ifndef HOOKS_PINNING_H
#define HOOKS_PINNING_H

#include "driver/driver.h"

#include <stddef.h>

/* Call before the driver registers a range. */
void pinning_prepare(void *memory, size_t size, unsigned flags);

/* With CUDART_LITE_FAST_PINNING, large allocations are our own mappings, registered with the
   driver. This returns NULL for an allocation that is left to the driver. */
void *pinning_allocate(size_t size, unsigned flags);
bool pinning_owns(const void *memory);
/* Returns false, having done nothing, for memory that pinning_allocate did not return. */
bool pinning_free(void *memory, Status *status);
/* Frees the allocations of contexts that have ended. */
void pinning_collect(void);

#endif
