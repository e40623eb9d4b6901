/* Tells whether a whole range is memory of the ordinary sort that the ring handles. */
#ifndef TRANSFER_RANGES_H
#define TRANSFER_RANGES_H

#include "driver/driver.h"

#include <stdbool.h>

bool is_pageable_range(const void *start, size_t size);
bool is_pinned(const void *address);
/* Readable and writable memory of the current context, which is `context`. */
bool is_plain_device_range(CUdeviceptr start, size_t size, CUcontext context);

#endif
