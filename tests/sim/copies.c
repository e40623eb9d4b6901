/* Copies and fills: their range checks, and which of them wait. */
#include "model.h"

enum {
    STAGING_SIZE = 2 << 20
};

static _Thread_local CUstream default_stream; /* of the blocking call in progress */

/* The stream of a blocking call, told apart from any that a program could pass. */
#define BLOCKING ((CUstream) & default_stream)

typedef struct {
    CUmemorytype type;
    CUdeviceptr address;
    CUarray array;
    size_t pitch, rows_per_slice, x, y, z;
} Side;

#define SIDE_OF(box, end)                                                                       \
    ((Side){(box)->end##MemoryType, ADDRESS_OF(box, end), (box)->end##Array, (box)->end##Pitch, \
            (box)->end##Height, (box)->end##XInBytes, (box)->end##Y, (box)->end##Z})
#define ADDRESS_OF(box, end)                                                      \
    ((box)->end##MemoryType == CU_MEMORYTYPE_HOST ? (CUdeviceptr)(box)->end##Host \
                                                  : (box)->end##Device)

static size_t span_of(Place place, const Rows *rows) {
    return (rows->depth - 1) * place.slice_pitch + (rows->height - 1) * place.pitch + rows->width;
}

/* The real driver lets a range wrap around, and then touches memory that it should not. */
static void check_span(CUdeviceptr start, Place place, const Rows *rows) {
    if (start + span_of(place, rows) < start || (rows->height > 1 && place.pitch == SIZE_MAX) ||
        rows->height == SIZE_MAX)
        abort();
}

static CUresult reach(Side side, const Rows *rows, CUmemAccess_flags access, Place *place) {
    if (side.type == CU_MEMORYTYPE_ARRAY) {
        VALID(side.z + rows->depth <= side.array->slices);
        side.address = side.array->base;
        side.pitch = side.array->row_bytes;
        side.rows_per_slice = side.array->rows;
    }
    VALID(side.address && (!side.pitch || side.x + rows->width <= side.pitch));
    VALID(!side.rows_per_slice || side.y + rows->height <= side.rows_per_slice);
    const CUdeviceptr start =
        side.address + (side.z * side.rows_per_slice + side.y) * side.pitch + side.x;
    Allocation *memory = find_allocation(start);
    VALID(memory || side.type != CU_MEMORYTYPE_DEVICE);
    *place = (Place){memory ? memory->bytes + (start - memory->base) : (char *)start, side.pitch,
                     side.pitch * side.rows_per_slice};
    check_span(start, *place, rows);
    for (CUdeviceptr next = start; memory && next < start + span_of(*place, rows);) {
        const Mapping *mapping = find_mapping(memory, next);
        VALID(mapping && (mapping->access & access) == access);
        next = mapping->base + mapping->size;
    }
    return CUDA_SUCCESS;
}

static MemoryKind kind_of(Side side) {
    const Allocation *memory = find_allocation(side.address);
    return side.type == CU_MEMORYTYPE_ARRAY ? DEVICE : memory ? memory->kind : PAGEABLE;
}

CUresult plan_copy(const CUDA_MEMCPY3D *box, Work *work) {
    *work = (Work){.type = CU_GRAPH_NODE_TYPE_MEMCPY,
                   .rows = {.width = box->WidthInBytes, .height = box->Height, .depth = box->Depth},
                   .copy = *box};
    Rows *rows = &work->rows;
    TRY(reach(SIDE_OF(box, dst), rows, CU_MEM_ACCESS_FLAGS_PROT_READWRITE, &rows->to));
    return reach(SIDE_OF(box, src), rows, CU_MEM_ACCESS_FLAGS_PROT_READ, &rows->from);
}

bool is_pageable_download(const Work *work) {
    return work->type == CU_GRAPH_NODE_TYPE_MEMCPY &&
           kind_of(SIDE_OF(&work->copy, dst)) == PAGEABLE;
}

/* In the legacy stream, a copy between the host and another context's memory also follows the work
   in that context's legacy stream. */
static Ticket work_of_owner(Side side, CUstream stream) {
    const Allocation *memory = find_allocation(side.address);
    if (stream != stream->context->legacy_stream || !memory || memory->kind != DEVICE ||
        memory->context == stream->context)
        return 0;
    return enqueue(memory->context->legacy_stream, (Work){.type = CU_GRAPH_NODE_TYPE_EMPTY});
}

static CUresult copy_box(const CUDA_MEMCPY3D *box, CUstream stream) {
    const bool blocking = stream == BLOCKING;
    Work work;
    stream = blocking ? default_stream : stream;
    TRY(await_turn(&stream));
    TRY(plan_copy(box, &work));
    const MemoryKind to_kind = kind_of(SIDE_OF(box, dst));
    const MemoryKind from_kind = kind_of(SIDE_OF(box, src));
    const bool to_host = to_kind <= REGISTERED;
    const bool from_host = from_kind <= REGISTERED;
    cross_link(&work, ADDRESS_OF(box, dst), ADDRESS_OF(box, src));
    if (to_host != from_host)
        work.awaited = work_of_owner(to_host ? SIDE_OF(box, src) : SIDE_OF(box, dst), stream);
    bool wait = blocking ? to_host || from_host : to_kind == PAGEABLE || (to_host && from_host);
    const size_t span = span_of(work.rows.from, &work.rows);
    if (!wait && from_kind == PAGEABLE && !stream->capture) {
        wait = span > STAGING_SIZE;
        if (!wait && work.rows.from.start)
            work.rows.from.start = work.owned =
                memcpy(new_zeroed(span), work.rows.from.start, span);
    }
    return wait ? submit_and_hold(stream, work) : submit(stream, work, false);
}

static CUresult copy_rows(const CUDA_MEMCPY2D *rows, CUstream stream) {
#define SAME(end)                                                           \
    .end##XInBytes = rows->end##XInBytes, .end##Y = rows->end##Y,           \
    .end##MemoryType = rows->end##MemoryType, .end##Host = rows->end##Host, \
    .end##Device = rows->end##Device, .end##Array = rows->end##Array,       \
    .end##Pitch = rows->end##Pitch
    return copy_box(&(CUDA_MEMCPY3D){SAME(src), SAME(dst), .WidthInBytes = rows->WidthInBytes,
                                     .Height = rows->Height, .Depth = 1},
                    stream);
}

static Side on_device(CUdeviceptr address) {
    return (Side){.type = CU_MEMORYTYPE_DEVICE, .address = address};
}

static Side anywhere(CUdeviceptr address) {
    return (Side){.type = CU_MEMORYTYPE_UNIFIED, .address = address};
}

static CUresult copy(Side to, Side from, size_t size, CUstream stream) {
    VALID(size != SIZE_MAX || to.type == from.type);
    return copy_rows(&(CUDA_MEMCPY2D){.srcMemoryType = from.type,
                                      .srcDevice = from.address,
                                      .dstMemoryType = to.type,
                                      .dstDevice = to.address,
                                      .WidthInBytes = size,
                                      .Height = 1},
                     stream);
}

static CUresult fill(CUdeviceptr address, size_t pitch, unsigned char value, size_t width,
                     size_t height, CUstream stream) {
    const bool blocking = stream == BLOCKING;
    Side side = on_device(address);
    VALID(height <= 1 || pitch >= width);
    side.pitch = height > 1 ? pitch : 0;
    Work work = {.type = CU_GRAPH_NODE_TYPE_MEMSET,
                 .rows = {.width = width, .height = height, .depth = 1, .value = value}};
    TRY(reach(side, &work.rows, CU_MEM_ACCESS_FLAGS_PROT_READWRITE, &work.rows.to));
    work.rows.to.pitch = pitch;
    return submit(blocking ? default_stream : stream, work,
                  blocking && (kind_of(side) <= REGISTERED || kind_of(side) == MANAGED));
}

static CUresult copy_box_across(const CUDA_MEMCPY3D_PEER *across, CUstream stream) {
    CUDA_MEMCPY3D box;
    memcpy(&box, across, sizeof box);
    TRY(check_context(across->srcContext));
    TRY(check_context(across->dstContext));
    if (stream != BLOCKING) {
        TRY(resolve_stream(&stream));
        stream->capture_spoiled = stream->capture != NULL;
        NEED(!stream->capture, STREAM_CAPTURE_UNSUPPORTED);
    }
    return copy_box(&box, stream);
}

static CUresult copy_across(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                            CUcontext from_context, size_t size, CUstream stream) {
    TRY(check_context(to_context));
    TRY(check_context(from_context));
    VALID(device_of(to) == to_context->device);
    VALID(device_of(from) == from_context->device);
    return copy(on_device(to), on_device(from), size, stream);
}

/* Defines the blocking, per-thread and asynchronous forms of a call whose body uses `stream`. */
#define FORMS(blocking, async, body, ...)          \
    CUresult blocking(__VA_ARGS__) {               \
        CUstream stream = BLOCKING;                \
        ENTER();                                   \
        default_stream = CU_STREAM_LEGACY;         \
        return body;                               \
    }                                              \
    CUresult blocking##_ptds(__VA_ARGS__) {        \
        CUstream stream = BLOCKING;                \
        ENTER();                                   \
        default_stream = CU_STREAM_PER_THREAD;     \
        return body;                               \
    }                                              \
    CUresult async(__VA_ARGS__, CUstream stream) { \
        ENTER();                                   \
        return body;                               \
    }

FORMS(cuMemcpy, cuMemcpyAsync, copy(anywhere(to), anywhere(from), size, stream), CUdeviceptr to,
      CUdeviceptr from, size_t size)
FORMS(cuMemcpyHtoD, cuMemcpyHtoDAsync,
      copy(on_device(to), anywhere((CUdeviceptr)from), size, stream), CUdeviceptr to,
      const void *from, size_t size)
FORMS(cuMemcpyDtoH, cuMemcpyDtoHAsync,
      copy(anywhere((CUdeviceptr)to), on_device(from), size, stream), void *to, CUdeviceptr from,
      size_t size)
FORMS(cuMemcpyDtoD, cuMemcpyDtoDAsync, copy(on_device(to), on_device(from), size, stream),
      CUdeviceptr to, CUdeviceptr from, size_t size)
FORMS(cuMemcpy2DUnaligned, cuMemcpy2DAsync, copy_rows(rows, stream), const CUDA_MEMCPY2D *rows)
FORMS(cuMemcpy3D, cuMemcpy3DAsync, copy_box(box, stream), const CUDA_MEMCPY3D *box)
FORMS(cuMemcpy3DPeer, cuMemcpy3DPeerAsync, copy_box_across(box, stream),
      const CUDA_MEMCPY3D_PEER *box)
FORMS(cuMemcpyPeer, cuMemcpyPeerAsync,
      copy_across(to, to_context, from, from_context, size, stream), CUdeviceptr to,
      CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size)
FORMS(cuMemsetD8, cuMemsetD8Async, fill(address, 0, value, size, 1, stream), CUdeviceptr address,
      unsigned char value, size_t size)
FORMS(cuMemsetD2D8, cuMemsetD2D8Async, fill(address, pitch, value, width, height, stream),
      CUdeviceptr address, size_t pitch, unsigned char value, size_t width, size_t height)
