/* What the recorder keeps about one process, for `cudart-lite report`. It lives in memory that both
   share, so it can be read while the process hangs, and after its death. Pages that are never
   touched cost nothing. */
#ifndef OBSERVE_PROCESS_RECORD_H
#define OBSERVE_PROCESS_RECORD_H

#include "observe/counters.h"
#include "observe/report_variable.h"

#include <stdint.h>

enum {
    MOST_FRAMES = 32,
    MOST_SITES = 1 << 15,
    MOST_HOLDERS = 1 << 16,
    MOST_EVENTS = 1000000,
    MOST_SUSPECTS = 8,
    MOST_ERRORS = 16,
    MOST_CALLERS = 4096,
    MOST_DEVICES = 64,
    MOST_CONTEXTS = 128,
    MOST_LANES = 1024,
    LARGEST_PAGE = 1 << 16,
    WORK_SLOTS = 1 << 15, /* far more than the driver queues before a launch blocks */
    TEXT_ROOM = 8 << 20,
    DIGESTED_BYTES = 1024,
    LONGEST_PAUSE_BETWEEN_POLLS_NS = 1000000000,
    UNKNOWN = -1 /* for a device, a rank or a status */
};

/* An offset into the record's texts. 0 is the empty text. */
typedef uint32_t Text;

typedef enum {
    OTHER_CALL,
    POLLING_CALL,
    LAUNCH_CALL,
    ALLOCATING_CALL,
    FREEING_CALL,
    WAITING_CALL,
    BLOCKING_COPY,
    ASYNC_COPY,
    PAGEABLE_ASYNC_COPY
} CallClass;

static inline bool blocks(CallClass call_class) {
    return call_class >= FREEING_CALL && call_class != ASYNC_COPY;
}

typedef enum {
    NO_RESOURCE,
    DEVICE_MEMORY,
    MANAGED_MEMORY,
    PINNED_MEMORY,
    STREAM,
    EVENT,
    TENSORS, /* PyTorch's, which lie in device memory that its allocator holds */
    RESOURCE_COUNT
} Resource;

typedef struct {
    Text file;
    uint32_t offset; /* of the call instruction, as addr2line takes it */
    uint32_t digest; /* of the file's first DIGESTED_BYTES, which hold its sizes and build id */
} Frame;

typedef struct {
    uint64_t count, bytes;
} Amount;

/* One function, called through one stack. */
typedef struct {
    Text function, python_line;
    uint8_t call_class, depth;
    uint8_t line_is_borrowed; /* from the last call of another thread, as this one runs no Python */
    Frame frames[MOST_FRAMES]; /* innermost first */
    Amount calls;
    uint64_t ns, queued_ns; /* in all, and of that behind earlier work */
} Site;

/* What one site has acquired on one device. */
typedef struct {
    uint32_t site;
    int16_t device;
    uint8_t resource;
    Amount held;
    /* `held` is saved at its first change after memory ran out, and that was the so-manyth time. */
    Amount saved;
    uint64_t saved_for;
} Holder;

typedef struct {
    int64_t start_ns, duration_ns;
    uint64_t bytes;
    uint32_t thread, site;
    Text kernel;
} TraceEvent;

typedef enum {
    KERNEL_WORK,
    GRAPH_WORK,
    COPY_WORK
} WorkKind;

/* A launch or a copy in a stream. */
typedef struct {
    uint64_t number; /* it selects the slot; 0 in one that holds nothing */
    uint64_t stream; /* the driver's id */
    int64_t queued_ns;
    uint64_t bytes;
    Text kernels; /* a graph's are separated by newlines */
    uint32_t site, grid[3], block[3], shared_bytes;
    int16_t device;
    uint16_t lane; /* stands for the stream while that has unfinished work */
    uint8_t kind, context, in_default_stream;
    uint8_t follows_a_mark; /* so it cannot run while the work before it seems unfinished */
    uint8_t may_be_first; /* nothing tells it from the work before it, or their order is unknown */
} Work;

/* A thread's latest call, other than a quick query. */
typedef struct {
    uint32_t id; /* 0 in a free entry */
    uint32_t site;
    int64_t start_ns;  /* for polls that find nothing ready, that of the first in a row */
    int64_t polled_ns; /* that of the last of them; 0 after any other call */
    uint8_t is_inside;
    char name[16];
} Thread;

typedef struct {
    Text error; /* its name; empty if there was no such failure */
    uint32_t code, site;
    int16_t device, stream_device, event_device;
    uint8_t resource; /* that it asked for */
    uint64_t bytes;
    uint64_t count;     /* of failures alike; the rest describes the last */
    uint64_t number;    /* among the process's failures */
    uint64_t work_done; /* by the process until then */
} Failure;

typedef struct {
    Failure failure;
    uint64_t count;
    uint64_t free_bytes, total_bytes; /* 0 if the device had no context to ask */
    uint8_t is_pytorchs;              /* its allocator gave up, with or without asking the driver */
    uint8_t is_limited;               /* the figures are those within CUDART_LITE_MEMORY_LIMIT */
} Exhaustion;

typedef struct {
    uint64_t bytes, peak_bytes, tensor_bytes, launches;
    uint32_t started_at; /* the site of its first context */
    uint8_t is_started, has_tensors;
    Text name;           /* set at the first failure that concerns it */
    uint32_t capability; /* such as 90; likewise */
} DeviceUse;

/* The copies from one device to another. */
typedef struct {
    Amount direct, through_host;
    uint8_t could_be_direct;
} Traffic;

typedef struct {
    uint32_t pid, driver_version;
    int32_t rank, exit_status;
    Text command;
    Text hook_library; /* the path of one that takes calls before the recorder */
    Text last_python_line;
    uint8_t has_exited, is_python, caches_frees, lost_detail, lost_launches, lost_errors;
    uint64_t device_bytes, peak_device_bytes;
    uint64_t work_done; /* launches, copies and allocations that succeeded */
    uint64_t counters[COUNTER_COUNT];
    /* Each array below is in use up to its count. */
    uint32_t device_count, thread_count, site_count, holder_count, text_size;
    uint64_t work_count, event_count, error_count; /* these may exceed their arrays */

    Failure fault, unfit_code;
    uint32_t suspect_count; /* may exceed MOST_SUSPECTS */
    Work suspects[MOST_SUSPECTS];
    Exhaustion exhaustion;
    Failure errors[MOST_ERRORS]; /* the latest of any other kind, in no order */

    DeviceUse devices[MOST_DEVICES];
    Traffic traffic[MOST_DEVICES][MOST_DEVICES]; /* by source, and then destination */
    Thread threads[MOST_CALLERS];
    char texts[TEXT_ROOM];
    Site sites[MOST_SITES];
    Holder holders[MOST_HOLDERS];
    TraceEvent events[MOST_EVENTS];
    Work work[WORK_SLOTS];
    /* By lane: work with a lower number has finished. The device writes the low half of such a
       number into the marks, so each context's have a page of their own. */
    uint64_t finished_below[MOST_LANES];
    _Alignas(LARGEST_PAGE) uint32_t marks[MOST_CONTEXTS][LARGEST_PAGE / sizeof(uint32_t)];
} ProcessRecord;

#endif
