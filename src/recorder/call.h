/* One watched call of the driver. */
#ifndef RECORDER_CALL_H
#define RECORDER_CALL_H

#include "observe/process_record.h"
#include "recorder/behind.h"
#include "recorder/holdings.h"
#include "recorder/launches.h"

typedef uint64_t Word;

typedef enum {
    UNWATCHED,
    MAY_FAIL,
    LAUNCHES,
    LAUNCHES_BY_CONFIG,
    LAUNCHES_GRAPH,
    INSTANTIATES,
    DESTROYS_GRAPH,
    ACQUIRES, /* through its first argument */
    ACQUIRES_ROWS,
    ACQUIRES_HANDLE,
    RELEASES, /* its first argument */
    FREES,    /* the same, and it waits for the device */
    DESTROYS_CONTEXT,
    RESETS_DEVICE,
    ENABLES_PEER,
    DISABLES_PEER,
    MOVES, /* between device addresses, without waiting */
    MOVES_ACROSS,
    MOVES_BOX_ACROSS,
    WAITS,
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
    Row row;
    const Watch *watch;
    const Word *words; /* the arguments */
    CUresult result;
    int64_t start_ns, end_ns;
    uint64_t bytes;
    Text kernel;
    /* What was done before the call, for a launch and for a release. */
    Suspect launch;
    Mark mark;
    Holding holding;
} Call;

/* These go round the driver's call. */
void begin_call(Call *call);
CUresult end_call(Call *call, CUresult result);

uint32_t this_thread_id(void);
/* Resolves stream 0 as the call's variant does. */
CUstream stream_named(const Call *call, CUstream stream);
CUstream stream_of(const Call *call);

uint32_t site_of(const Call *call, CallClass call_class);
/* Adds the call to its site and to the trace, and records its failure. */
void account_for(const Call *call, uint32_t site);

#endif
