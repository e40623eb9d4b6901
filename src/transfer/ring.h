/* Large copies between pageable memory and a device, staged through a ring of pinned slots. */
#ifndef TRANSFER_RING_H
#define TRANSFER_RING_H

#include "driver/driver.h"

#include <stdbool.h>

/* From this size up the driver's own pageable copies wait for earlier work, as the ring does. */
enum {
    RING_SMALLEST_COPY = 4 << 20
};

/* Returns false, with no byte moved, when the driver should have the copy. Otherwise the copy has
   finished, or failed with `status`, and nothing touches either side any more. */
bool ring_copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind, CUstream stream,
               Status *status);

#endif
