/* The copies between devices, and the way that they went. */
#ifndef RECORDER_TRAFFIC_H
#define RECORDER_TRAFFIC_H

#include "recorder/behind.h"

/* An end of a copy. Either may be missing; the address counts first. */
typedef struct {
    CUdeviceptr address;
    CUcontext context;
} End;

/* Returns a negative number unless it is plain, pooled or mapped device memory. */
int device_of_memory(CUdeviceptr address);
bool has_several_devices(void);
/* It ignores a copy that does not go from one device to another. */
void note_traffic(End to, End from, uint64_t bytes);
/* From the current context. */
void note_peer_access(CUcontext peer, bool enabled);
/* The caller holds the record's lock. */
void forget_peers_of(unsigned context);

#endif
