/* Asks the driver what kind of memory an address or a range is. */
#ifndef DRIVER_RANGES_H
#define DRIVER_RANGES_H

#include "driver/driver.h"

#include <stdint.h>

typedef enum {
    OTHER_MEMORY,
    OWN_MEMORY,   /* the context allocated it */
    POOLED_MEMORY /* from a memory pool or a VMM mapping, which no context owns */
} MemoryKind;

bool is_unknown_to_driver(uintptr_t address);
bool is_pinned(const void *address);

/* In the next two functions the range must not wrap around, and an empty one is refused. */
bool is_pageable_range(uintptr_t start, size_t size);
/* Returns OTHER_MEMORY unless all of it is readable and writable memory of this context or device.
 */
MemoryKind kind_of_range(CUdeviceptr start, size_t size, CUcontext context, int device);

#endif
