/* The simulated driver's objects. One lock guards them all, and each call holds it throughout. */
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include "sim.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEVICES = 8
};
#define DEVICE_MEMORY ((size_t)8 << 30)

#define TRY(call)                      \
    do {                               \
        const CUresult tried = (call); \
        if (tried != CUDA_SUCCESS)     \
            return tried;              \
    } while (0)
#define NEED(condition, error) TRY((condition) ? CUDA_SUCCESS : CUDA_ERROR_##error)
#define VALID(condition) NEED(condition, INVALID_VALUE)

/* calls.c */
extern pthread_mutex_t big_lock;
extern pthread_cond_t progress;
extern int device_count;
extern _Atomic CUresult driver_state;
int setting(const char *name, int fallback);
int driver_version(void);
CUresult begin_call(const char *function);
void end_call(const CUresult *begun);
void *new_zeroed(size_t size);

#define LOCKED_AS(function) \
    __attribute__((cleanup(end_call))) const CUresult begun = begin_call(function)
#define LOCKED() LOCKED_AS(NULL)
#define ENTER()          \
    LOCKED_AS(__func__); \
    TRY(begun)
#define ENTER_CONTEXT() \
    ENTER();            \
    TRY(check_context(current_context()))
#define CHECK_DEVICE(device) NEED((device) >= 0 && (device) < device_count, INVALID_DEVICE)

/* contexts.c */
struct CUctx_st {
    int device;
    bool alive;
    unsigned long long id;
    unsigned flags;
    _Atomic CUresult fault;
    CUstream legacy_stream;
    unsigned long long peer_ids[MAX_DEVICES]; /* of the contexts that this one may reach */
    size_t limits[CU_LIMIT_MAX];
    size_t graph_bytes; /* set aside for executable graphs, and kept until an allocation needs it */
    unsigned live_graphs, held_streams;
    CUfunc_cache cache_config;
};
CUcontext current_context(void);
CUresult check_context(CUcontext context);
/* Between the primary contexts. */
bool is_enabled_between(int device, int peer);
bool sleeps_in_waits(CUcontext context);

/* streams.c and queue.c */
typedef unsigned long long Ticket;

typedef struct {
    char *start;
    size_t pitch, slice_pitch;
} Place;

typedef struct {
    Place to, from; /* a fill comes from nowhere */
    size_t width, height, depth;
    unsigned char value;
} Rows;

enum {
    MOST_SIGNALS = 4,
    SMALL_COPY = 64 << 10
};

typedef struct Work {
    CUgraphNodeType type; /* empty for a marker or a wait */
    CUkernel kernel;
    bool faults;
    int64_t delay_ns;
    Rows rows;
    CUDA_MEMCPY3D copy; /* as it was asked for */
    void *owned;        /* freed when the work is done */
    CUhostFn host_function;
    CUstreamCallback callback;
    void *data;
    Ticket awaited;
    bool awaits_context; /* all that was queued in it before */
    CUevent stamped;
    CUstreamBatchMemOpParams signals[MOST_SIGNALS];
    unsigned signal_count;

    CUstream stream;
    Ticket ticket;
    bool running;
    struct Work *next;
} Work;

struct CUgraphNode_st {
    Work work;
    bool has_dependency;
    CUcontext owner;                       /* of the device memory that it was made to copy */
    CUDA_MEM_ALLOC_NODE_PARAMS allocation; /* a free has only the address */
    CUgraph child;
    CUgraphNode next;
};

struct CUgraph_st {
    CUgraphNode nodes; /* a chain: each depends on the one before */
};

struct CUgraphExec_st {
    CUgraph graph;
    CUcontext context;
    unsigned long long context_id;
};

struct CUstream_st {
    CUcontext context;
    unsigned long long id;
    unsigned flags;
    int priority;
    bool destroyed, held;
    CUgraph capture;
    CUstreamCaptureMode capture_mode;
    bool capture_spoiled;
    pthread_t capturing_thread;
    CUstream next_capturing;
};

struct CUevent_st {
    CUcontext context;
    unsigned flags;
    Ticket ticket;
    double reached_ms;
};

extern _Thread_local bool in_callback;
CUstream new_stream(CUcontext context, unsigned flags, int priority);
CUresult resolve_stream(CUstream *stream);
/* Captures the work if the stream is capturing, else queues it and perhaps waits for it. */
CUresult submit(CUstream stream, Work work, bool wait);
Ticket enqueue(CUstream stream, Work work);
bool is_done(Ticket ticket);
bool is_idle(CUstream stream);
/* `sleeps` says that the real driver would, and not spin. */
void await(Ticket ticket, bool sleeps);
void await_stream(CUstream stream);
void await_context(CUcontext context);

/* holds.c */
/* Resolves the stream, and waits until no copy of another thread keeps this one out of it. */
CUresult await_turn(CUstream *stream);
void await_no_copies(CUcontext context);
/* Like a submit that waits, but other threads' calls for the stream wait as well. */
CUresult submit_and_hold(CUstream stream, Work work);

/* capture.c */
/* For calls that a capture forbids: fails, and invalidates the capture, if one applies to this
   thread. */
CUresult check_no_capture(void);
CUresult check_legacy_usable(CUstream legacy, bool spoil);
CUresult capture_work(CUstream stream, Work work);

/* arrays.c */
struct CUarray_st {
    CUDA_ARRAY3D_DESCRIPTOR shape;
    CUdeviceptr base;
    size_t row_bytes, rows, slices;
};
CUarray level_of(CUmipmappedArray mipmap, unsigned level);

/* copies.c */
CUresult plan_copy(const CUDA_MEMCPY3D *box, Work *work);
bool is_pageable_download(const Work *work);

/* graphs.c */
CUgraphNode append_node(CUgraph graph, Work work);

/* links.c */
bool reaches(CUdevice device, CUdevice peer);
/* Negative unless it is device memory. */
int device_of(CUdeviceptr address);
bool may_reach(int device, CUdeviceptr address);
/* Applies the link's fault, if the work moves bytes between two devices. */
void cross_link(Work *work, CUdeviceptr to, CUdeviceptr from);

/* mappings.c */
CUresult grant(unsigned *reachers, int owner, const CUmemAccessDesc *grants, size_t count);

/* log.c */
CUresult logged(CUresult error, const char *reason);

/* memory.c */
typedef enum {
    PAGEABLE,
    PINNED,
    REGISTERED,
    DEVICE,
    MANAGED,
    POOLED,
    RESERVED
} MemoryKind;
enum {
    MAX_MAPPINGS = 8
};

typedef struct {
    CUdeviceptr base;
    size_t size;
    CUmemAccess_flags access;
    int device;        /* these two only in a reservation */
    unsigned reachers; /* a bit for each device */
} Mapping;

struct CUmemPoolHandle_st {
    cuuint64_t release_threshold, reserved;
    int device;
    unsigned reachers; /* besides its own device */
};

typedef struct Allocation {
    MemoryKind kind;
    CUdeviceptr base;
    size_t size;
    char *bytes; /* elsewhere for device memory, whose own addresses the host cannot touch */
    CUcontext context;
    int device;
    CUmemoryPool pool;
    bool is_imported;
    int shared_file; /* 0 until it is exported */
    unsigned flags, syncs_memops;
    unsigned long long id;
    Mapping mappings[MAX_MAPPINGS];
    struct Allocation *next;
} Allocation;

Allocation *find_allocation(CUdeviceptr address);
Mapping *find_mapping(Allocation *allocation, CUdeviceptr address);
CUresult allocate(CUdeviceptr *address, size_t size, MemoryKind kind, CUcontext context);
void release(Allocation *allocation);
size_t used_in(CUmemoryPool pool);
void release_memory_of(CUcontext context);

#endif
