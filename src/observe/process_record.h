/* What the recorder keeps about one process, for `cudart-lite report`. It lives in memory that both
   share, so it survives the process's death. Pages that are never touched cost nothing. */
#ifndef OBSERVE_PROCESS_RECORD_H
#define OBSERVE_PROCESS_RECORD_H

#include "observe/counters.h"

#include <stdint.h>

/* Names the abstract socket to which a process sends its record's descriptor. */
#define REPORT_VARIABLE "CUDART_LITE_REPORT_TO"
/* How that name ends if a trace is wanted. */
#define TRACE_SUFFIX "-trace"

enum {
    MOST_FRAMES = 32,
    MOST_SITES = 1 << 15,
    MOST_EVENTS = 1000000,
    MOST_SUSPECTS = 8,
    MOST_DEVICES = 64,
    TEXT_ROOM = 8 << 20
};

/* An offset into the record's texts. 0 is the empty text. */
typedef uint32_t Text;

typedef enum {
    OTHER_CALL,
    LAUNCH_CALL,
    ALLOCATING_CALL,
    FREEING_CALL,
    WAITING_CALL,
    BLOCKING_COPY,
    ASYNC_COPY,
    PAGEABLE_ASYNC_COPY
} CallClass;

typedef enum {
    NO_RESOURCE,
    DEVICE_MEMORY,
    MANAGED_MEMORY,
    PINNED_MEMORY,
    STREAM,
    EVENT,
    RESOURCE_COUNT
} Resource;

typedef struct {
    Text file;
    uint32_t offset; /* of the call instruction, as addr2line takes it */
} Frame;

typedef struct {
    uint64_t count, bytes;
} Amount;

/* One driver function, called through one stack. */
typedef struct {
    Text function, python_line;
    uint8_t call_class, resource, depth;
    Frame frames[MOST_FRAMES]; /* innermost first */
    Amount calls, held, held_at_exhaustion;
    uint64_t ns;
} Site;

typedef struct {
    int64_t start_ns, duration_ns;
    uint64_t bytes;
    uint32_t thread, site;
    Text kernel;
} TraceEvent;

typedef struct {
    Text kernels; /* a graph's are separated by newlines */
    uint32_t site, is_graph, grid[3], block[3], shared_bytes;
    uint64_t stream;
} Suspect;

typedef struct {
    Text error; /* the driver's name for it; empty if there was no such failure */
    uint32_t code, site, device;
    Text device_name;
    uint32_t capability; /* such as 90 */
} Failure;

typedef struct {
    uint64_t bytes, peak_bytes;
} DeviceMemory;

/* The copies from one device to another. */
typedef struct {
    Amount direct, through_host;
    uint8_t could_be_direct;
} Traffic;

typedef struct {
    uint32_t pid, driver_version;
    Text command;
    uint8_t has_exited, is_python, caches_frees, lost_detail, lost_launches;
    int64_t start_ns;
    uint64_t device_bytes, peak_device_bytes;
    uint64_t counters[COUNTER_COUNT];
    uint32_t device_count; /* up to the last that has an entry below */
    DeviceMemory devices[MOST_DEVICES];

    Failure fault;
    uint32_t suspect_count; /* may exceed MOST_SUSPECTS */
    Suspect suspects[MOST_SUSPECTS];
    Failure exhaustion;
    uint64_t asked_bytes, free_bytes, total_bytes;
    Failure unfit_code;

    uint32_t site_count, text_size;
    uint64_t event_count;                        /* may exceed MOST_EVENTS */
    Traffic traffic[MOST_DEVICES][MOST_DEVICES]; /* by source, and then destination */
    char texts[TEXT_ROOM];
    Site sites[MOST_SITES];
    TraceEvent events[MOST_EVENTS];
} ProcessRecord;

#endif
