/* Tells whether memory is of the ordinary sorts that staging handles. */
#ifndef TRANSFER_RANGES_H
#define TRANSFER_RANGES_H

#include "driver/driver.h"

#include <stdint.h>

bool is_unknown_to_driver(uintptr_t address);
bool is_pinned(const void *address);
/* Managed memory is not, since it may be on the host. */
bool is_on_device(uintptr_t address);
/* The current context's device does, so the driver need not stage pageable memory at all. */
bool reads_host_memory_coherently(void);

/* For these two the range must not wrap around. An empty one is neither. */
bool is_pageable_range(uintptr_t start, size_t size);
/* Readable and writable memory of the current context, which is `context`. */
bool is_plain_device_range(CUdeviceptr start, size_t size, CUcontext context);

#endif
