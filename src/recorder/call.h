/* One watched call of the driver. */
#ifndef RECORDER_CALL_H
#define RECORDER_CALL_H

#include "observe/process_record.h"
#include "recorder/behind.h"
#include "recorder/holdings.h"
#include "recorder/marks.h"

typedef uint64_t Word;

/* The groups are told apart by their order. */
typedef enum {
    MAY_FAIL,
    LOOKS_UP,
    POLLS,
    WAITS,
    INSTANTIATES,
    DESTROYS_GRAPH,
    RETAINS_CONTEXT,
    CREATES_CONTEXT,
    DESTROYS_CONTEXT,
    DESTROYS_GREEN_CONTEXT,
    RELEASES_CONTEXT,
    RELEASES_FOR_RUNTIME, /* NVIDIA's does that at exit, which must not hide leaks */
    RESETS_DEVICE,
    ENABLES_PEER,
    DISABLES_PEER,

    ACQUIRES, /* through its first argument */
    ACQUIRES_ROWS,
    ACQUIRES_HANDLE,
    RELEASES, /* its first argument */
    FREES,    /* the same, and it waits for the device */
    RETAINS_HANDLE,
    RELEASES_HANDLE,
    MAPS,
    UNMAPS,

    LAUNCHES,
    LAUNCHES_BY_CONFIG,
    LAUNCHES_GRAPH,
    MOVES, /* between device addresses, without waiting */
    MOVES_ACROSS,
    MOVES_BOX_ACROSS,
    COPIES,
    COPIES_2D,
    COPIES_3D
} Role;

typedef struct {
    Role role;
    Resource resource;
    unsigned char size, stream; /* which argument, counted from 1; 0 for none */
} Watch;

typedef struct {
    const char *symbol;
    Watch watch;
    unsigned char word_count; /* 0 if its parameters are not known */
    bool is_quick;            /* it never waits, so only its failures are noted */
    bool is_per_thread;       /* its stream 0 is the thread's own */
    AnyFunction beneath;
} Function;

/* Fills in what follows from the symbol. */
void classify_function(Function *function);

typedef struct {
    const Function *function;
    const Word *words;       /* the arguments */
    ProcessRecord *began_in; /* NULL if only a failure is to be noted */
    CUresult result;
    CallClass call_class;
    uint32_t site;
    int64_t start_ns;
    uint64_t bytes;
    bool found_device_busy;
    /* What was done before the call, for work in a stream and for what ends something. */
    CUstream marked_stream;
    Work work;
    Ticket ticket;
    Item released;
    uint64_t serial;
    CUcontext ending;
} Call;

/* These go round the driver's call. Only those fields that they set may be read. */
void begin_call(Call *call, const Function *function, const Word *words);
CUresult end_call(Call *call, CUresult result);

/* Their parts for each group of roles. */
void begin_memory_call(Call *call);
void end_memory_call(Call *call);
void begin_work_call(Call *call);
void end_work_call(Call *call);

/* Resolves stream 0 as the call's variant does. */
CUstream stream_named(const Call *call, CUstream stream);
CUstream stream_of(const Call *call);
/* The device that the call is for, which need not be the current one. */
int device_of_call(const Call *call);

/* Gives the call its site, and shows that the thread is in it. */
void place_call(Call *call, CallClass call_class);
/* Adds the call to its site and to the trace. */
void account_for(const Call *call);

#endif
