/* The deprecated copies that treat an array as one run of bytes, which wraps from row to row. */
#include "api/entry.h"
#include "convert/channel_format.h"
#include "convert/copy_request.h"
#include "staging/geometry.h"

#include <stdint.h>

/* Memory is a single row without end. */
static Status row_length(CopySide side, size_t *bytes) {
    ArrayLayout layout = {.row_bytes = SIZE_MAX};
    if (side.is_array)
        TRY(array_layout(side.array, &layout));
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

static Status copy_run(CopySide to, CopySide from, size_t size, enum cudaMemcpyKind kind,
                       Ordering ordering) {
    size_t to_row = 0;
    size_t from_row = 0;
    TRY(enter_context());
    if (size == 0)
        return cudaSuccess;
    TRY(row_length(to, &to_row));
    TRY(row_length(from, &from_row));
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
        TRY(copy_rectangle(to, from, width, height, kind, ordering));
        advance(&to, to_row, width * height);
        advance(&from, from_row, width * height);
        size -= width * height;
    }
    return cudaSuccess;
}

BLOCKING_TWINS(cudaMemcpyToArray,
               (cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
                enum cudaMemcpyKind kind),
               (to, x, y, from, size, kind),
               copy_run(in_array(to, x, y), pitched(from, 0), size, kind, ordering))

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t size, enum cudaMemcpyKind kind, cudaStream_t stream) {
    LOGGED(cudaMemcpyToArrayAsync, to, x, y, from, size, kind, stream);
    return finish(copy_run(in_array(to, x, y), pitched(from, 0), size, kind, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpyToArrayAsync,
          (cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
           enum cudaMemcpyKind kind, cudaStream_t stream),
          (to, x, y, from, size, kind, stream))

BLOCKING_TWINS(cudaMemcpyFromArray,
               (void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                enum cudaMemcpyKind kind),
               (to, from, x, y, size, kind),
               copy_run(pitched(to, 0), in_array(from, x, y), size, kind, ordering))

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t size, enum cudaMemcpyKind kind, cudaStream_t stream) {
    LOGGED(cudaMemcpyFromArrayAsync, to, from, x, y, size, kind, stream);
    return finish(copy_run(pitched(to, 0), in_array(from, x, y), size, kind, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpyFromArrayAsync,
          (void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
           enum cudaMemcpyKind kind, cudaStream_t stream),
          (to, from, x, y, size, kind, stream))

BLOCKING_TWINS(cudaMemcpyArrayToArray,
               (cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                size_t from_y, size_t size, enum cudaMemcpyKind kind),
               (to, to_x, to_y, from, from_x, from_y, size, kind),
               copy_run(in_array(to, to_x, to_y), in_array(from, from_x, from_y), size, kind,
                        ordering))
