/* Large copies between pageable memory and a device, staged through a ring of pinned slots. */
#ifndef TRANSFER_RING_H
#define TRANSFER_RING_H

#include "transfer/geometry.h"
#include "transfer/ordering.h"

/* From this size up the driver's own pageable copies wait for earlier work, as the ring does. */
enum {
    RING_SMALLEST_COPY = 4 << 20
};

/* The box must fit each region's pitch and slices. Returns false, with no byte moved, when the
   driver should have the copy. Otherwise the copy has finished, or failed with `status`, and
   nothing touches either side any more. */
bool ring_copy(Region to, Region from, Box box, enum cudaMemcpyKind kind, Ordering ordering,
               Status *status);

#endif
