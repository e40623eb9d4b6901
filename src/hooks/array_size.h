/* The device memory that an array takes. The driver tells it only for an array of deferred mapping,
   and making and destroying one waits for the device. These rules gave its answers on an H200. */
#ifndef HOOKS_ARRAY_SIZE_H
#define HOOKS_ARRAY_SIZE_H

#include "driver/driver.h"

/* `shape` may be NULL, or wrong in any way. */
size_t size_of_array(const CUDA_ARRAY3D_DESCRIPTOR *shape, unsigned levels);

#endif
