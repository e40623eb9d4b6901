/* What launches and copies add to the record. */
#include "recorder/call.h"
#include "recorder/kernel_names.h"
#include "recorder/record.h"
#include "recorder/traffic.h"

enum {
    SMALLEST_COUNTED_COPY = 256 << 10
};

/* Returns its stream, or NULL if the arguments name none. */
static CUstream describe_launch(Call *call) {
    const Role role = call->function->watch.role;
    const Word *w = call->words;
    const CUlaunchConfig *config = (const CUlaunchConfig *)w[0];
    if (role == LAUNCHES_GRAPH) {
        call->work = (Work){.kernels = kernels_of_graph((CUgraphExec)w[0]), .kind = GRAPH_WORK};
    } else if (role == LAUNCHES) {
        call->work = (Work){.kernels = name_of_kernel((CUfunction)w[0]),
                            .grid = {(uint32_t)w[1], (uint32_t)w[2], (uint32_t)w[3]},
                            .block = {(uint32_t)w[4], (uint32_t)w[5], (uint32_t)w[6]},
                            .shared_bytes = (uint32_t)w[7]};
    } else if (config) {
        call->work = (Work){.kernels = name_of_kernel((CUfunction)w[1]),
                            .grid = {config->gridDimX, config->gridDimY, config->gridDimZ},
                            .block = {config->blockDimX, config->blockDimY, config->blockDimZ},
                            .shared_bytes = config->sharedMemBytes};
        return stream_named(call, config->hStream);
    } else {
        call->work = (Work){0};
        return NULL;
    }
    return stream_of(call);
}

#define ADDRESS_OF(box, end)                                                  \
    ((box)->end##MemoryType == CU_MEMORYTYPE_HOST    ? (Word)(box)->end##Host \
     : (box)->end##MemoryType == CU_MEMORYTYPE_ARRAY ? 0                      \
                                                     : (box)->end##Device)

typedef struct {
    End to, from;
    Word bytes;
} Ends;

static Ends ends_of(const Call *call) {
    const Role role = call->function->watch.role;
    const Word *w = call->words;
    const CUDA_MEMCPY2D *rows = (const CUDA_MEMCPY2D *)w[0];
    const CUDA_MEMCPY3D *box = (const CUDA_MEMCPY3D *)w[0];
    const CUDA_MEMCPY3D_PEER *across = (const CUDA_MEMCPY3D_PEER *)w[0];
    if (call->function->watch.size)
        return (Ends){{w[0], NULL}, {w[role == MOVES_ACROSS ? 2 : 1], NULL}, call->bytes};
    if (!w[0])
        return (Ends){0};
    if (role == COPIES_2D)
        return (Ends){{ADDRESS_OF(rows, dst), NULL},
                      {ADDRESS_OF(rows, src), NULL},
                      rows->WidthInBytes * rows->Height};
    if (role == COPIES_3D)
        return (Ends){{ADDRESS_OF(box, dst), NULL},
                      {ADDRESS_OF(box, src), NULL},
                      box->WidthInBytes * box->Height * box->Depth};
    return (Ends){{ADDRESS_OF(across, dst), across->dstContext},
                  {ADDRESS_OF(across, src), across->srcContext},
                  across->WidthInBytes * across->Height * across->Depth};
}

static bool is_pageable(Word address) {
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    unsigned type = 0;
    return address &&
           behind.cuPointerGetAttributes(1, &attribute, &(void *){&type}, address) == 0 &&
           type == 0;
}

static CallClass class_of_copy(const Call *call, Ends ends) {
    const Watch watch = call->function->watch;
    if (watch.role < COPIES)
        return ASYNC_COPY;
    return !watch.stream                                                    ? BLOCKING_COPY
           : is_pageable(ends.to.address) || is_pageable(ends.from.address) ? PAGEABLE_ASYNC_COPY
                                                                            : ASYNC_COPY;
}

/* Returns its stream, or NULL if the copy blocks, and so shows as its thread's call. */
static CUstream describe_copy(Call *call, CallClass *call_class) {
    const Ends ends = ends_of(call);
    *call_class = class_of_copy(call, ends);
    call->bytes = ends.bytes;
    call->work = (Work){.kind = COPY_WORK, .bytes = ends.bytes};
    return *call_class != ASYNC_COPY      ? NULL
           : call->function->watch.stream ? stream_of(call)
                                          : stream_named(call, NULL);
}

/* Captured work gets no mark, which would become a node of the program's graph. */
void begin_work_call(Call *call) {
    CallClass call_class = LAUNCH_CALL;
    CUstream stream = call->function->watch.role <= LAUNCHES_GRAPH
                          ? describe_launch(call)
                          : describe_copy(call, &call_class);
    place_call(call, call_class);
    call->work.site = call->site;
    call->work.queued_ns = call->start_ns;
    call->work.device = UNKNOWN;
    call->marked_stream = stream && !is_capturing(stream) ? stream : NULL;
    if (call->marked_stream)
        call->ticket = mark_before(&call->work, stream);
}

/* A captured copy moves nothing yet. */
static void note_copied(const Call *call) {
    const Ends ends = ends_of(call);
    if (ends.bytes >= SMALLEST_COUNTED_COPY)
        read_counters();
    if (call->call_class != PAGEABLE_ASYNC_COPY &&
        (call->marked_stream || call->call_class == BLOCKING_COPY) && has_several_devices())
        note_traffic(ends.to, ends.from, ends.bytes);
}

void end_work_call(Call *call) {
    const bool succeeded = call->result == CUDA_SUCCESS;
    if (call->marked_stream && !mark_after(call->ticket, call->marked_stream, succeeded))
        record->lost_launches = true;
    if (call->call_class == LAUNCH_CALL)
        return;
    if (succeeded)
        note_copied(call);
    else
        call->bytes = 0;
}
