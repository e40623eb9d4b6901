/* The memory, streams and events that the program holds, and the sites that acquired them. */
#ifndef RECORDER_HOLDINGS_H
#define RECORDER_HOLDINGS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t handle, bytes;
    uint32_t site;
    uint16_t context;
    int16_t device; /* of device memory; negative if that is unknown */
} Holding;

void hold(Holding holding);
/* Returns a holding with no handle if it was not held. */
Holding let_go(uint64_t handle);

/* The caller of these holds the record's lock. */
void forget_holdings_of(unsigned context);
/* Fills in each site's held_at_exhaustion with its memory on this device. */
void snapshot_holders(int device);

#endif
