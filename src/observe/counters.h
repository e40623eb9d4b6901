/* Counts how often each fast path was taken, and why a large copy fell back to the driver. */
#ifndef OBSERVE_COUNTERS_H
#define OBSERVE_COUNTERS_H

#include <stdbool.h>

/* clang-format off */
#define EVERY_COUNTER(X) \
    X(RING_COPIES, "ring.copies", "staged copies of 4 MiB or more") \
    X(RING_BYTES, "ring.bytes", "bytes in those copies") \
    X(BYPASS_DISABLED, "bypass.disabled", \
      "fell back to the driver: there are no worker threads, by the setting or for lack of CPUs") \
    X(BYPASS_HOST_RANGE, "bypass.host_range", \
      "fell back to the driver: the host side was not plain pageable memory") \
    X(BYPASS_DEVICE_RANGE, "bypass.device_range", \
      "fell back to the driver: the other side was not plain device memory of the stream's context") \
    X(BYPASS_CAPTURING, "bypass.capturing", "fell back to the driver: the stream was capturing") \
    X(BYPASS_BUSY, "bypass.busy", \
      "fell back to the driver: other work was in the way") \
    X(BYPASS_UNAVAILABLE, "bypass.unavailable", \
      "fell back to the driver: memory, threads or a limit were short, or earlier work had failed") \
    X(BYPASS_EARLY, "bypass.early", \
      "fell back to the driver: staging was not set up yet") \
    X(BYPASS_CROWDED, "bypass.crowded", \
      "fell back to the driver: there were too few free CPUs, or staging had not been gaining") \
    X(BYPASS_COHERENT, "bypass.coherent", \
      "fell back to the driver: the device reads host memory itself") \
    X(BYPASS_MPS, "bypass.mps", \
      "fell back to the driver: the device is shared through MPS, where staging is untested") \
    X(BYPASS_WSL, "bypass.wsl", \
      "fell back to the driver: this is WSL2, where staging is untested") \
    X(BYPASS_CONFIDENTIAL, "bypass.confidential", \
      "fell back to the driver: confidential computing is on, or memory cannot be registered") \
    X(BYPASS_SELF_TEST, "bypass.self_test", \
      "fell back to the driver: staging failed its self-test on this driver and device") \
    X(MEDIUM_COPIES, "medium.copies", "staged copies under 4 MiB") \
    X(DOWNLOADS_POPULATED, "download.prefaulted", \
      "downloads by the driver whose untouched pages were faulted in first") \
    X(WAITS_PARKED, "wait.parked", "waits that slept, because of CUDART_LITE_WAIT") \
    X(CACHE_HITS, "cache.hits", "allocations from the cache") \
    X(CACHE_MISSES, "cache.misses", "allocations that the cache could not serve") \
    X(PIN_PREFAULTED, "pin.prefaulted", "ranges that several threads faulted in before pinning") \
    X(PIN_ALLOCATED, "pin.allocated", "pinned allocations made with CUDART_LITE_FAST_PINNING") \
    X(LIMIT_REFUSALS, "limit.refused", "requests that would have passed CUDART_LITE_MEMORY_LIMIT") \
    X(LEAN_TRIMMED, "lean.trimmed", "contexts whose stack CUDART_LITE_LEAN took away") \
    X(LEAN_RESTORED, "lean.restored", "contexts that got it back, for code that may need it")
/* clang-format on */

#define COUNTER_ID(id, name, meaning) id,
typedef enum {
    EVERY_COUNTER(COUNTER_ID) COUNTER_COUNT
} Counter;

void counter_add(Counter counter, unsigned long long amount);
/* Returns false if no counter has this name. */
bool counter_read(const char *name, unsigned long long *value);
unsigned long long counter_value(Counter counter);
const char *counter_name(Counter counter);
const char *counter_meaning(Counter counter);

#endif
