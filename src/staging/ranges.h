/* Tells whether memory is of the ordinary sorts that staging handles. */
#ifndef STAGING_RANGES_H
#define STAGING_RANGES_H

#include "driver/driver.h"

#include <stdint.h>

bool is_unknown_to_driver(uintptr_t address);
bool is_pinned(const void *address);
/* Managed memory is not, since it may be on the host. */
bool is_on_device(uintptr_t address);

/* For these two the range must not wrap around. An empty one is neither. */
bool is_pageable_range(uintptr_t start, size_t size);
/* Readable and writable memory of the current context, which is `context` on `device`. That of a
 * pool, or mapped by hand, is contextless. */
bool is_plain_device_range(CUdeviceptr start, size_t size, CUcontext context, int device,
                           bool *contextless);

#endif
