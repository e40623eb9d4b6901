/* Counts how often each fast path was taken, and why a large copy went round the ring. */
#ifndef OBSERVE_COUNTERS_H
#define OBSERVE_COUNTERS_H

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
    BYPASS_EARLY,
    BYPASS_CROWDED,
    BYPASS_COHERENT,
    SMALL_DOWNLOADS,
    WAITS_PARKED,
    WAITS_BLOCKED,
    CACHE_HITS,
    CACHE_MISSES,
    COUNTER_COUNT
} Counter;

void counter_add(Counter counter, unsigned long long amount);
bool counter_read(const char *name, unsigned long long *value);
unsigned long long counter_value(Counter counter);
const char *counter_name(Counter counter);
const char *counter_meaning(Counter counter);

#endif
