/* What each kind of call adds to the record. */
#include "os/clock.h"
#include "recorder/call.h"
#include "recorder/contexts.h"
#include "recorder/failures.h"
#include "recorder/holdings.h"
#include "recorder/kernel_names.h"
#include "recorder/launches.h"
#include "recorder/record.h"
#include "recorder/traffic.h"

enum {
    SMALLEST_COUNTED_COPY = 256 << 10
};

/* Most such calls are only polled for failures, so they get no site. */
static void watch_failure(Call *call) {
    if (is_explained(call->result) || is_tracing())
        account_for(call, site_of(call, OTHER_CALL));
}

static Suspect describe_launch(const Call *call) {
    const Word *w = call->words;
    const CUlaunchConfig *config = (const CUlaunchConfig *)w[0];
    if (call->watch->role == LAUNCHES_GRAPH)
        return (Suspect){.kernels = kernels_of_graph((CUgraphExec)w[0]),
                         .is_graph = true,
                         .stream = (uintptr_t)stream_of(call)};
    if (call->watch->role == LAUNCHES)
        return (Suspect){.kernels = name_of_kernel((CUfunction)w[0]),
                         .grid = {(uint32_t)w[1], (uint32_t)w[2], (uint32_t)w[3]},
                         .block = {(uint32_t)w[4], (uint32_t)w[5], (uint32_t)w[6]},
                         .shared_bytes = (uint32_t)w[7],
                         .stream = (uintptr_t)stream_of(call)};
    return (Suspect){.kernels = name_of_kernel((CUfunction)w[1]),
                     .grid = {config->gridDimX, config->gridDimY, config->gridDimZ},
                     .block = {config->blockDimX, config->blockDimY, config->blockDimZ},
                     .shared_bytes = config->sharedMemBytes,
                     .stream = (uintptr_t)stream_named(call, config->hStream)};
}

/* A captured launch gets no mark, which would become a node of the program's graph. */
static void begin_launch(Call *call) {
    call->launch = describe_launch(call);
    CUstream stream = (CUstream)call->launch.stream;
    call->launch.site = site_of(call, LAUNCH_CALL);
    if (!is_capturing(stream))
        call->mark = claim_mark(&call->launch, stream, this_thread_id());
}

static void watch_launch(Call *call) {
    const Suspect *launch = &call->launch;
    const CUresult marked = call->result == CUDA_SUCCESS
                                ? queue_mark(call->mark, (CUstream)launch->stream)
                                : CUDA_SUCCESS;
    if (call->result != CUDA_SUCCESS || (marked != CUDA_SUCCESS && !is_fault(marked)))
        cancel_mark(call->mark);
    if (marked != CUDA_SUCCESS && !is_fault(marked))
        record->lost_launches = true;
    call->kernel = launch->is_graph ? 0 : launch->kernels;
    const bool was_refused = call->result != CUDA_SUCCESS && !is_fault(call->result);
    account_for(call, was_refused ? site_of(call, LAUNCH_CALL) : launch->site);
    if (is_fault(call->result) && call->mark.word)
        blame_if_alone(launch);
}

/* A pool or a handle may be of another device than the current one. */
static int device_of_acquisition(const Call *call, unsigned context) {
    if (call->watch->role == ACQUIRES_HANDLE) {
        const CUmemLocation location = ((const CUmemAllocationProp *)call->words[2])->location;
        return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : -1;
    }
    return call->watch->stream ? device_of_memory(*(const Word *)call->words[0])
                               : device_of_context(context);
}

/* Memory that is allocated during a capture belongs to the graph. */
static void watch_acquisition(Call *call) {
    const Word *w = call->words;
    const bool acquired = call->result == CUDA_SUCCESS && *(const Word *)w[0] != 0;
    if (call->watch->role == ACQUIRES_ROWS)
        call->bytes = (acquired ? *(const size_t *)w[1] : w[2]) * w[3];
    const uint32_t site = site_of(call, ALLOCATING_CALL);
    if (acquired && !(call->watch->stream && is_capturing(stream_of(call)))) {
        const unsigned context = context_index(NULL);
        hold((Holding){*(const Word *)w[0], call->bytes, site, (uint16_t)context,
                       (int16_t)device_of_acquisition(call, context)});
    }
    if (acquired && call->bytes > 0)
        note_allocated(call->bytes);
    account_for(call, site);
}

static void watch_release(Call *call) {
    const Holding holding = call->holding;
    if (call->watch->role == FREES && holding.handle) {
        call->bytes = holding.bytes;
        account_for(call, site_of(call, FREEING_CALL));
    } else {
        watch_failure(call);
    }
    if (holding.handle && call->result != CUDA_SUCCESS && call->result != CUDA_ERROR_DEINITIALIZED)
        hold(holding);
}

static bool is_pageable(Word address) {
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    unsigned type = 0;
    return address &&
           behind.cuPointerGetAttributes(1, &attribute, &(void *){&type}, address) == 0 &&
           type == 0;
}

#define ADDRESS_OF(box, end)                                                  \
    ((box)->end##MemoryType == CU_MEMORYTYPE_HOST    ? (Word)(box)->end##Host \
     : (box)->end##MemoryType == CU_MEMORYTYPE_ARRAY ? 0                      \
                                                     : (box)->end##Device)

typedef struct {
    Word to, from, bytes;
} Ends;

static Ends ends_of(const Call *call) {
    const CUDA_MEMCPY2D *rows = (const CUDA_MEMCPY2D *)call->words[0];
    const CUDA_MEMCPY3D *box = (const CUDA_MEMCPY3D *)call->words[0];
    if (call->watch->role == COPIES_2D)
        return (Ends){ADDRESS_OF(rows, dst), ADDRESS_OF(rows, src),
                      rows->WidthInBytes * rows->Height};
    if (call->watch->role == COPIES_3D)
        return (Ends){ADDRESS_OF(box, dst), ADDRESS_OF(box, src),
                      box->WidthInBytes * box->Height * box->Depth};
    return (Ends){call->words[0], call->words[1], call->bytes};
}

/* A captured copy moves nothing yet. */
static void note_copy(const Call *call, End to, End from) {
    if (has_several_devices() && !(call->watch->stream && is_capturing(stream_of(call))))
        note_traffic(to, from, call->bytes);
}

static void watch_move(Call *call) {
    const Word *w = call->words;
    const CUDA_MEMCPY3D_PEER *box = (const CUDA_MEMCPY3D_PEER *)w[0];
    if (call->watch->role != MOVES_BOX_ACROSS) {
        note_copy(call, (End){w[0], NULL}, (End){w[call->watch->role == MOVES ? 1 : 2], NULL});
        return;
    }
    call->bytes = box->WidthInBytes * box->Height * box->Depth;
    note_copy(call, (End){ADDRESS_OF(box, dst), box->dstContext},
              (End){ADDRESS_OF(box, src), box->srcContext});
}

static void watch_copy(Call *call) {
    const Ends ends = call->result == CUDA_SUCCESS ? ends_of(call) : (Ends){0};
    call->bytes = ends.bytes;
    const CallClass call_class = !call->watch->stream ? BLOCKING_COPY
                                 : is_pageable(ends.to) || is_pageable(ends.from)
                                     ? PAGEABLE_ASYNC_COPY
                                     : ASYNC_COPY;
    if (ends.bytes >= SMALLEST_COUNTED_COPY)
        read_counters();
    note_copy(call, (End){ends.to, NULL}, (End){ends.from, NULL});
    account_for(call, site_of(call, call_class));
}

static void note_success(Call *call) {
    const Word *w = call->words;
    if (call->watch->role == INSTANTIATES)
        note_instantiated(*(CUgraphExec *)w[0], (CUgraph)w[1]);
    else if (call->watch->role == DESTROYS_CONTEXT)
        note_context_destroyed((CUcontext)w[0]);
    else if (call->watch->role == RESETS_DEVICE)
        note_device_reset((int)w[0]);
    else if (call->watch->role == ENABLES_PEER || call->watch->role == DISABLES_PEER)
        note_peer_access((CUcontext)w[0], call->watch->role == ENABLES_PEER);
    else if (call->watch->role >= MOVES && call->watch->role <= MOVES_BOX_ACROSS)
        watch_move(call);
}

static bool is_launch(const Call *call) {
    return call->watch->role >= LAUNCHES && call->watch->role <= LAUNCHES_GRAPH && call->words[0];
}

void begin_call(Call *call) {
    const Role role = call->watch->role;
    call->bytes = call->watch->size ? call->words[call->watch->size - 1] : 0;
    /* A handle is let go first, since another thread may be given it as soon as it is free. */
    if (role == DESTROYS_GRAPH)
        note_graph_destroyed((CUgraphExec)call->words[0]);
    else if (role == RELEASES || role == FREES)
        call->holding = let_go(call->words[0]);
    else if (is_launch(call))
        begin_launch(call);
    call->start_ns = now_ns();
}

CUresult end_call(Call *call, CUresult result) {
    const Role role = call->watch->role;
    call->end_ns = now_ns();
    call->result = result;
    if (is_launch(call)) {
        watch_launch(call);
    } else if (role >= ACQUIRES && role <= ACQUIRES_HANDLE) {
        watch_acquisition(call);
    } else if (role == RELEASES || role == FREES) {
        watch_release(call);
    } else if (role >= COPIES) {
        watch_copy(call);
    } else if (role == WAITS) {
        account_for(call, site_of(call, WAITING_CALL));
    } else {
        watch_failure(call);
        if (result == CUDA_SUCCESS)
            note_success(call);
    }
    return result;
}
