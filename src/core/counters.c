#include "core/counters.h"

#include <stdatomic.h>
#include <string.h>

static const char *const NAMES[COUNTER_COUNT] = {
    [RING_COPIES] = "ring.copies",
    [RING_BYTES] = "ring.bytes",
    [BYPASS_DISABLED] = "bypass.disabled",
    [BYPASS_HOST_RANGE] = "bypass.host_range",
    [BYPASS_DEVICE_RANGE] = "bypass.device_range",
    [BYPASS_CAPTURING] = "bypass.capturing",
    [BYPASS_BUSY] = "bypass.busy",
    [BYPASS_UNAVAILABLE] = "bypass.unavailable",
    [BYPASS_EARLY] = "bypass.early",
    [BYPASS_CROWDED] = "bypass.crowded",
    [BYPASS_COHERENT] = "bypass.coherent",
    [SMALL_DOWNLOADS] = "small.downloads",
    [WAITS_PARKED] = "wait.parked",
    [WAITS_BLOCKED] = "wait.blocked",
    [CACHE_HITS] = "cache.hits",
    [CACHE_MISSES] = "cache.misses",
};

static atomic_ullong values[COUNTER_COUNT];

void counter_add(Counter counter, unsigned long long amount) {
    values[counter] += amount;
}

bool counter_read(const char *name, unsigned long long *value) {
    for (int counter = 0; counter < COUNTER_COUNT; counter++) {
        if (strcmp(name, NAMES[counter]) == 0) {
            *value = values[counter];
            return true;
        }
    }
    return false;
}
