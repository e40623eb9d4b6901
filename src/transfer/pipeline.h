/* Moves one copy through the slots, a chunk each, overlapping host copies with the device's. */
#ifndef TRANSFER_PIPELINE_H
#define TRANSFER_PIPELINE_H

#include "driver/driver.h"
#include "transfer/slots.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    char *host;
    CUdeviceptr device;
    size_t size;
    bool upload;
    CUstream stream;
} Transfer;

typedef struct {
    Transfer transfer;
    char *slots;
    size_t chunk_size, chunk_count;
    /* Made for each copy, at a fraction of a microsecond each, so none outlives its context. */
    CUevent events[SLOT_COUNT];
    atomic_uint unfinished_pieces[SLOT_COUNT];
} Pipeline;

Status pipeline_open(Pipeline *pipeline, const Transfer *transfer, char *slots);
/* Whatever the outcome, neither the device nor a worker is using a slot afterwards. */
Status pipeline_run(Pipeline *pipeline);
void pipeline_close(Pipeline *pipeline);

#endif
