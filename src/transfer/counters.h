/* Counts the route of each copy that is large enough for the ring. */
#ifndef TRANSFER_COUNTERS_H
#define TRANSFER_COUNTERS_H

#include <stdbool.h>

typedef enum {
    RING_COPIES,
    RING_BYTES,
    BYPASS_DISABLED,
    BYPASS_HOST_RANGE,
    BYPASS_DEVICE_RANGE,
    BYPASS_CAPTURING,
    BYPASS_BUSY,
    BYPASS_UNAVAILABLE,
    COUNTER_COUNT
} Counter;

void counter_add(Counter counter, unsigned long long amount);
bool counter_read(const char *name, unsigned long long *value);

#endif
