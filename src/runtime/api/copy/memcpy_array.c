/* The deprecated copies that treat an array as one run of bytes, which wraps from row to row. */
#include "runtime/api/variants.h"
#include "runtime/convert/channel_format.h"
#include "runtime/convert/copy_request.h"
#include "staging/geometry.h"

#include <stdint.h>

/* Linear memory counts as one endless row. */
static Status row_length(const CopySide *side, size_t *bytes) {
    ArrayLayout layout = {.row_bytes = SIZE_MAX};
    if (side->is_array)
        TRY(array_layout(side->array, &layout));
    *bytes = layout.row_bytes;
    return cudaSuccess;
}

static void advance(CopySide *side, size_t row_bytes, size_t bytes) {
    if (side->is_array) {
        side->y += (side->x + bytes) / row_bytes;
        side->x = (side->x + bytes) % row_bytes;
    } else {
        side->memory = (const char *)side->memory + bytes;
    }
}

static Status copy_run(const CopySide *destination, const CopySide *source, size_t size,
                       enum cudaMemcpyKind kind, Ordering ordering) {
    CopySide to = *destination;
    CopySide from = *source;
    size_t to_row = 0;
    size_t from_row = 0;
    TRY(enter_context());
    /* NVIDIA's runtime takes an unknown kind for an empty copy, unless both sides are arrays. */
    if (size == 0 || ((unsigned)kind > cudaMemcpyDefault && to.is_array != from.is_array))
        return cudaSuccess;
    TRY(row_length(&to, &to_row));
    TRY(row_length(&from, &from_row));
    if (to.is_array && from.is_array && size > LARGEST_BLOCK)
        return cudaErrorMemoryAllocation;
    advance(&to, to_row, 0);
    advance(&from, from_row, 0);
    while (size > 0) {
        const size_t width = smaller(size, smaller(to_row - to.x, from_row - from.x));
        const bool whole_rows =
            (!to.is_array || width == to_row) && (!from.is_array || width == from_row);
        const size_t height = whole_rows ? size / width : 1;
        to.pitch = to.is_array ? 0 : smaller(to_row, from_row);
        from.pitch = from.is_array ? 0 : smaller(to_row, from_row);
        TRY(copy_rectangle(&to, &from, width, height, kind, ordering));
        advance(&to, to_row, width * height);
        advance(&from, from_row, width * height);
        size -= width * height;
    }
    return cudaSuccess;
}

DEFINE_BLOCKING_AND_ASYNC(cudaMemcpyToArray, cudaMemcpyToArray_ptds, cudaMemcpyToArrayAsync,
                          cudaMemcpyToArrayAsync_ptsz,
                          copy_run(IN_ARRAY(to, x, y), PITCHED(from, 0), size, kind, ordering),
                          (cudaArray_t, to), (size_t, x), (size_t, y), (const void *, from),
                          (size_t, size), (enum cudaMemcpyKind, kind))

DEFINE_BLOCKING_AND_ASYNC(cudaMemcpyFromArray, cudaMemcpyFromArray_ptds, cudaMemcpyFromArrayAsync,
                          cudaMemcpyFromArrayAsync_ptsz,
                          copy_run(PITCHED(to, 0), IN_ARRAY(from, x, y), size, kind, ordering),
                          (void *, to), (cudaArray_const_t, from), (size_t, x), (size_t, y),
                          (size_t, size), (enum cudaMemcpyKind, kind))

DEFINE_BLOCKING(cudaMemcpyArrayToArray, cudaMemcpyArrayToArray_ptds,
                copy_run(IN_ARRAY(to, to_x, to_y), IN_ARRAY(from, from_x, from_y), size, kind,
                         ordering),
                (cudaArray_t, to), (size_t, to_x), (size_t, to_y), (cudaArray_const_t, from),
                (size_t, from_x), (size_t, from_y), (size_t, size), (enum cudaMemcpyKind, kind))
