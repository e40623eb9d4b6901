#include "observe/counters.h"

#include <stdatomic.h>
#include <string.h>

static const struct {
    const char *name, *meaning;
} COUNTERS[COUNTER_COUNT] = {
    [RING_COPIES] = {"ring.copies", "copies through the ring"},
    [RING_BYTES] = {"ring.bytes", "their bytes"},
    [BYPASS_DISABLED] = {"bypass.disabled", "went round the ring, which has no workers"},
    [BYPASS_HOST_RANGE] = {"bypass.host_range",
                           "went round the ring: the host side was not plain pageable memory"},
    [BYPASS_DEVICE_RANGE] =
        {"bypass.device_range",
         "went round the ring: the other side was not all the context's device memory"},
    [BYPASS_CAPTURING] = {"bypass.capturing", "went round the ring during a capture"},
    [BYPASS_BUSY] = {"bypass.busy", "went round the ring, which other copies were using"},
    [BYPASS_UNAVAILABLE] =
        {"bypass.unavailable",
         "went round the ring for want of memory or threads, or after a failure"},
    [BYPASS_EARLY] = {"bypass.early",
                      "went round the ring before there was enough traffic to start it"},
    [BYPASS_CROWDED] = {"bypass.crowded", "went round the ring, whose workers were getting no CPU"},
    [BYPASS_COHERENT] = {"bypass.coherent",
                         "went round the ring, as the device reads host memory itself"},
    [SMALL_DOWNLOADS] = {"small.downloads", "small downloads through a pinned buffer"},
    [WAITS_PARKED] = {"wait.parked", "waits that polled and slept"},
    [WAITS_BLOCKED] = {"wait.blocked", "waits that blocked"},
    [CACHE_HITS] = {"cache.hits", "allocations from the cache"},
    [CACHE_MISSES] = {"cache.misses", "allocations that the cache could not serve"},
};

static atomic_ullong values[COUNTER_COUNT];

void counter_add(Counter counter, unsigned long long amount) {
    values[counter] += amount;
}

bool counter_read(const char *name, unsigned long long *value) {
    for (int counter = 0; counter < COUNTER_COUNT; counter++) {
        if (strcmp(name, COUNTERS[counter].name) == 0) {
            *value = values[counter];
            return true;
        }
    }
    return false;
}

unsigned long long counter_value(Counter counter) {
    return values[counter];
}

const char *counter_name(Counter counter) {
    return COUNTERS[counter].name;
}

const char *counter_meaning(Counter counter) {
    return COUNTERS[counter].meaning;
}
