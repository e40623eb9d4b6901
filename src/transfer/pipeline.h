/* Moves one copy through the slots, a chunk each, overlapping host copies with the device's. */
#ifndef TRANSFER_PIPELINE_H
#define TRANSFER_PIPELINE_H

#include "core/counters.h"
#include "transfer/geometry.h"
#include "transfer/ordering.h"

typedef struct {
    Region host, device;
    Box box;
    bool upload;
    Ordering ordering;
} Transfer;

/* Gives RING_COPIES and the copy's status, or else why no byte has moved. Either way, neither the
   device nor a worker is at work for it afterwards. The stream's context must be current. */
Counter pipeline_run(const Transfer *transfer, Status *status);

#endif
