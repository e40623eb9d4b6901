/* Checks whether memory is of a kind that staging can handle. */
#ifndef STAGING_RANGES_H
#define STAGING_RANGES_H

#include "driver/driver.h"

#include <stdint.h>

bool is_unknown_to_driver(uintptr_t address);
bool is_pinned(const void *address);

/* In the next two functions the range must not wrap around. Both return false for an empty
   range. */
bool is_pageable_range(uintptr_t start, size_t size);
/* True for readable and writable device memory that a graph on `device` can copy. Sets `owner` to
   the memory's context, or to 0 for memory from a memory pool or a VMM mapping. */
bool is_plain_device_range(CUdeviceptr start, size_t size, int device, ContextId *owner);

#endif
