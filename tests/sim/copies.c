/* Copies and fills: their range checks, and which of them wait. */
#include "model.h"

enum {
    STAGING_SIZE = 2 << 20
};

static _Thread_local CUstream default_stream; /* of the blocking call in progress */

/* The stream of a blocking call, told apart from any that a program could pass. */
#define BLOCKING ((CUstream) & default_stream)

typedef struct {
    CUdeviceptr address;
    size_t pitch;
    bool must_be_known; /* the call said that this side is on a device */
} Side;

static CUresult reach(Side side, size_t width, size_t height, CUmemAccess_flags access,
                      char **bytes, MemoryKind *kind) {
    Allocation *memory = find_allocation(side.address);
    VALID(side.address && (memory || !side.must_be_known) && (!side.pitch || side.pitch >= width));
    *kind = memory ? memory->kind : PAGEABLE;
    *bytes = memory ? memory->bytes + (side.address - memory->base) : (char *)side.address;
    const CUdeviceptr end = side.address + (height - 1) * side.pitch + width;
    for (CUdeviceptr next = side.address; memory && next < end;) {
        const Mapping *mapping = find_mapping(memory, next);
        VALID(mapping && (mapping->access & access) == access);
        next = mapping->base + mapping->size;
    }
    return CUDA_SUCCESS;
}

static CUresult copy(Side to, Side from, size_t width, size_t height, CUstream stream) {
    const bool blocking = stream == BLOCKING;
    Work work = {
        .type = CU_GRAPH_NODE_TYPE_MEMCPY,
        .rows = {.to_pitch = to.pitch, .from_pitch = from.pitch, .width = width, .height = height}};
    MemoryKind to_kind = PAGEABLE;
    MemoryKind from_kind = PAGEABLE;
    char *source = NULL;
    stream = blocking ? default_stream : stream;
    TRY(resolve_stream(&stream));
    TRY(reach(to, width, height, CU_MEM_ACCESS_FLAGS_PROT_READWRITE, &work.rows.to, &to_kind));
    TRY(reach(from, width, height, CU_MEM_ACCESS_FLAGS_PROT_READ, &source, &from_kind));
    work.rows.from = source;
    const bool to_host = to_kind <= REGISTERED;
    const bool from_host = from_kind <= REGISTERED;
    bool wait = blocking ? to_host || from_host : to_kind == PAGEABLE || (to_host && from_host);
    const size_t span = (height - 1) * from.pitch + width;
    if (!wait && from_kind == PAGEABLE && !stream->capture) {
        wait = span > STAGING_SIZE;
        if (!wait)
            work.rows.from = work.owned = memcpy(new_zeroed(span), source, span);
    }
    return submit(stream, work, wait);
}

static CUresult fill(CUdeviceptr address, size_t pitch, unsigned char value, size_t width,
                     size_t height, CUstream stream) {
    const bool blocking = stream == BLOCKING;
    const Side side = {address, height > 1 ? pitch : 0, true};
    Work work = {.type = CU_GRAPH_NODE_TYPE_MEMSET,
                 .rows = {.to_pitch = pitch, .width = width, .height = height, .value = value}};
    MemoryKind kind = PAGEABLE;
    TRY(reach(side, width, height, CU_MEM_ACCESS_FLAGS_PROT_READWRITE, &work.rows.to, &kind));
    return submit(blocking ? default_stream : stream, work,
                  blocking && (kind <= REGISTERED || kind == MANAGED));
}

static Side on_device(CUdeviceptr address) {
    return (Side){address, 0, true};
}

static Side anywhere(CUdeviceptr address) {
    return (Side){address, 0, false};
}

static Side side_of(CUmemorytype type, const void *host, CUdeviceptr device, size_t pitch) {
    return (Side){type == CU_MEMORYTYPE_HOST ? (CUdeviceptr)host : device, pitch,
                  type == CU_MEMORYTYPE_DEVICE};
}

static CUresult copy_rows(const CUDA_MEMCPY2D *rows, CUstream stream) {
    return copy(side_of(rows->dstMemoryType, rows->dstHost, rows->dstDevice, rows->dstPitch),
                side_of(rows->srcMemoryType, rows->srcHost, rows->srcDevice, rows->srcPitch),
                rows->WidthInBytes, rows->Height, stream);
}

static Side slice_of(Side side, size_t x, size_t y, size_t z, size_t rows_per_slice) {
    side.address += (z * rows_per_slice + y) * side.pitch + x;
    return side;
}

/* A copy for each slice. Arrays are not modelled. */
static CUresult copy_box(const CUDA_MEMCPY3D *box, CUstream stream) {
    const Side to = side_of(box->dstMemoryType, box->dstHost, box->dstDevice, box->dstPitch);
    const Side from = side_of(box->srcMemoryType, box->srcHost, box->srcDevice, box->srcPitch);
    for (size_t z = 0; z < box->Depth; z++)
        TRY(copy(slice_of(to, box->dstXInBytes, box->dstY, box->dstZ + z, box->dstHeight),
                 slice_of(from, box->srcXInBytes, box->srcY, box->srcZ + z, box->srcHeight),
                 box->WidthInBytes, box->Height, stream));
    return CUDA_SUCCESS;
}

static CUresult copy_across(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                            CUcontext from_context, size_t size, CUstream stream) {
    const Allocation *target = find_allocation(to);
    const Allocation *source = find_allocation(from);
    TRY(check_context(to_context));
    TRY(check_context(from_context));
    VALID(target && target->device == to_context->device);
    VALID(source && source->device == from_context->device);
    if (setting("SIM_CORRUPT", -1) == source->device * 10 + target->device)
        size--;
    return copy(on_device(to), on_device(from), size, 1, stream);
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

FORMS(cuMemcpy, cuMemcpyAsync, copy(anywhere(to), anywhere(from), size, 1, stream), CUdeviceptr to,
      CUdeviceptr from, size_t size)
FORMS(cuMemcpyHtoD, cuMemcpyHtoDAsync,
      copy(on_device(to), anywhere((CUdeviceptr)from), size, 1, stream), CUdeviceptr to,
      const void *from, size_t size)
FORMS(cuMemcpyDtoH, cuMemcpyDtoHAsync,
      copy(anywhere((CUdeviceptr)to), on_device(from), size, 1, stream), void *to, CUdeviceptr from,
      size_t size)
FORMS(cuMemcpyDtoD, cuMemcpyDtoDAsync, copy(on_device(to), on_device(from), size, 1, stream),
      CUdeviceptr to, CUdeviceptr from, size_t size)
FORMS(cuMemcpy2DUnaligned, cuMemcpy2DAsync, copy_rows(rows, stream), const CUDA_MEMCPY2D *rows)
FORMS(cuMemcpy3D, cuMemcpy3DAsync, copy_box(box, stream), const CUDA_MEMCPY3D *box)
FORMS(cuMemcpyPeer, cuMemcpyPeerAsync,
      copy_across(to, to_context, from, from_context, size, stream), CUdeviceptr to,
      CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size)
FORMS(cuMemsetD8, cuMemsetD8Async, fill(address, 0, value, size, 1, stream), CUdeviceptr address,
      unsigned char value, size_t size)
FORMS(cuMemsetD2D8, cuMemsetD2D8Async, fill(address, pitch, value, width, height, stream),
      CUdeviceptr address, size_t pitch, unsigned char value, size_t width, size_t height)
