#include "runtime/convert/copy_descriptor.h"

#include "runtime/convert/channel_format.h"

static CUmemorytype memory_type(const CopySide *side, bool on_host, enum cudaMemcpyKind kind) {
    if (side->is_array)
        return CU_MEMORYTYPE_ARRAY;
    if (kind == cudaMemcpyDefault)
        return CU_MEMORYTYPE_UNIFIED;
    return on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

static bool ends_on_host(enum cudaMemcpyKind kind) {
    return kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
}

static bool starts_on_host(enum cudaMemcpyKind kind) {
    return kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
}

static CUDA_MEMCPY3D describe(const CopySide *to, const CopySide *from, struct cudaExtent bytes,
                              enum cudaMemcpyKind kind) {
    const bool to_host = ends_on_host(kind);
    const bool from_host = starts_on_host(kind);
    return (CUDA_MEMCPY3D){
        .srcXInBytes = from->x,
        .srcY = from->y,
        .srcZ = from->z,
        .srcMemoryType = memory_type(from, from_host, kind),
        .srcHost = from_host ? from->memory : NULL,
        .srcDevice = from_host ? 0 : (CUdeviceptr)from->memory,
        .srcArray = (CUarray)from->array,
        .srcPitch = from->pitch,
        .srcHeight = from->rows_per_slice,
        .dstXInBytes = to->x,
        .dstY = to->y,
        .dstZ = to->z,
        .dstMemoryType = memory_type(to, to_host, kind),
        .dstHost = to_host ? (void *)to->memory : NULL,
        .dstDevice = to_host ? 0 : (CUdeviceptr)to->memory,
        .dstArray = (CUarray)to->array,
        .dstPitch = to->pitch,
        .dstHeight = to->rows_per_slice,
        .WidthInBytes = bytes.width,
        .Height = bytes.height,
        .Depth = bytes.depth,
    };
}

static bool fits(const CopySide *side, struct cudaExtent extent) {
    const bool rows_fit = (extent.height <= 1 && extent.depth <= 1) || extent.width <= side->pitch;
    return side->is_array ||
           (rows_fit && (extent.depth <= 1 || extent.height <= side->rows_per_slice));
}

Status describe_copy_2d(const CopySide *to, const CopySide *from, size_t width, size_t height,
                        enum cudaMemcpyKind kind, CUDA_MEMCPY2D *copy) {
    const struct cudaExtent bytes = {width, height, 1};
    if (!fits(to, bytes) || !fits(from, bytes))
        return cudaErrorInvalidPitchValue;
    if ((unsigned)kind > cudaMemcpyDefault || (to->is_array && ends_on_host(kind)) ||
        (from->is_array && starts_on_host(kind)))
        return cudaErrorInvalidMemcpyDirection;
    if (to->is_array && from->is_array && !to->array && from->array)
        return cudaErrorInvalidValue;
    if ((to->is_array && !to->array) || (from->is_array && !from->array))
        return cudaErrorInvalidResourceHandle;
    const CUDA_MEMCPY3D c = describe(to, from, bytes, kind);
    *copy = (CUDA_MEMCPY2D){c.srcXInBytes, c.srcY,          c.srcMemoryType, c.srcHost,
                            c.srcDevice,   c.srcArray,      c.srcPitch,      c.dstXInBytes,
                            c.dstY,        c.dstMemoryType, c.dstHost,       c.dstDevice,
                            c.dstArray,    c.dstPitch,      width,           height};
    return cudaSuccess;
}

/* When an array takes part, the extent and both positions count its elements; otherwise bytes.
   Within plain memory, a position counts the blocks of a compressed format. */
static Status shared_layout(cudaArray_const_t to, cudaArray_const_t from, ArrayLayout *layout) {
    ArrayLayout other;
    *layout = (ArrayLayout){.block_bytes = 1, .block_edge = 1};
    if (to || from)
        TRY(array_layout(from ? from : to, layout));
    if (!to || !from)
        return cudaSuccess;
    TRY(array_layout(to, &other));
    return other.block_bytes == layout->block_bytes ? cudaSuccess : cudaErrorInvalidValue;
}

static CopySide side_of(cudaArray_const_t array, struct cudaPitchedPtr memory, struct cudaPos at,
                        const ArrayLayout *layout) {
    const size_t edge = array ? layout->block_edge : 1;
    const struct cudaPitchedPtr rows = array ? (struct cudaPitchedPtr){0} : memory;
    return (CopySide){array != NULL, array,      rows.ptr,
                      rows.pitch,    rows.ysize, at.x / edge * layout->block_bytes,
                      at.y / edge,   at.z};
}

Status describe_copy_3d(const struct cudaMemcpy3DParms *parameters, CUDA_MEMCPY3D *copy) {
    const struct cudaMemcpy3DParms *p = parameters;
    ArrayLayout layout;
    if (p && (unsigned)p->kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    if (!p || !p->srcArray == !p->srcPtr.ptr || !p->dstArray == !p->dstPtr.ptr)
        return cudaErrorInvalidValue;
    /* A destination array is accepted with any kind of copy. */
    if (p->srcArray && starts_on_host(p->kind))
        return cudaErrorInvalidValue;
    TRY(shared_layout(p->dstArray, p->srcArray, &layout));
    const CopySide to = side_of(p->dstArray, p->dstPtr, p->dstPos, &layout);
    const CopySide from = side_of(p->srcArray, p->srcPtr, p->srcPos, &layout);
    const struct cudaExtent bytes = {blocks_for(p->extent.width, &layout) * layout.block_bytes,
                                     blocks_for(p->extent.height, &layout), p->extent.depth};
    /* NVIDIA's runtime checks this in elements, and leaves the rest to the driver. */
    if (!fits(&to, p->extent) || !fits(&from, p->extent))
        return cudaErrorInvalidPitchValue;
    *copy = describe(&to, &from, bytes, p->kind);
    return cudaSuccess;
}

static enum cudaMemcpyKind kind_between(CUmemorytype to, CUmemorytype from) {
    if (to == CU_MEMORYTYPE_UNIFIED || from == CU_MEMORYTYPE_UNIFIED)
        return cudaMemcpyDefault;
    if (from == CU_MEMORYTYPE_HOST)
        return to == CU_MEMORYTYPE_HOST ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
    return to == CU_MEMORYTYPE_HOST ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

static struct cudaPos in_elements(struct cudaPos at, bool in_an_array, const ArrayLayout *layout) {
    const size_t edge = in_an_array ? layout->block_edge : 1;
    return (struct cudaPos){at.x / layout->block_bytes * edge, at.y * edge, at.z};
}

Status read_copy_3d(const CUDA_MEMCPY3D *copy, struct cudaMemcpy3DParms *parameters) {
    const CUDA_MEMCPY3D *c = copy;
    struct cudaMemcpy3DParms p = {
        .srcArray = c->srcMemoryType == CU_MEMORYTYPE_ARRAY ? (cudaArray_t)c->srcArray : NULL,
        .srcPos = {c->srcXInBytes, c->srcY, c->srcZ},
        .dstArray = c->dstMemoryType == CU_MEMORYTYPE_ARRAY ? (cudaArray_t)c->dstArray : NULL,
        .dstPos = {c->dstXInBytes, c->dstY, c->dstZ},
        .kind = kind_between(c->dstMemoryType, c->srcMemoryType),
    };
    void *from = c->srcMemoryType == CU_MEMORYTYPE_HOST ? (void *)c->srcHost : (void *)c->srcDevice;
    void *to = c->dstMemoryType == CU_MEMORYTYPE_HOST ? c->dstHost : (void *)c->dstDevice;
    ArrayLayout layout;
    TRY(shared_layout(p.dstArray, p.srcArray, &layout));
    p.srcPos = in_elements(p.srcPos, p.srcArray != NULL, &layout);
    p.dstPos = in_elements(p.dstPos, p.dstArray != NULL, &layout);
    if (!p.srcArray)
        p.srcPtr = (struct cudaPitchedPtr){from, c->srcPitch, 0, c->srcHeight};
    if (!p.dstArray)
        p.dstPtr = (struct cudaPitchedPtr){to, c->dstPitch, 0, c->dstHeight};
    const struct cudaPos end =
        in_elements((struct cudaPos){c->WidthInBytes, c->Height, c->Depth}, true, &layout);
    p.extent = (struct cudaExtent){end.x, end.y, end.z};
    *parameters = p;
    return cudaSuccess;
}
