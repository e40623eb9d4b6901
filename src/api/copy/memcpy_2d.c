/* Copies of rectangles, in pitched memory and in arrays. */
#include "api/entry.h"
#include "convert/copy_request.h"

static Status copy_2d(CopySide to, CopySide from, size_t width, size_t height,
                      enum cudaMemcpyKind kind, Ordering ordering) {
    TRY(enter_context());
    return width && height ? copy_rectangle(to, from, width, height, kind, ordering) : cudaSuccess;
}

BLOCKING_TWINS(cudaMemcpy2D,
               (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                size_t height, enum cudaMemcpyKind kind),
               (to, to_pitch, from, from_pitch, width, height, kind),
               copy_2d(pitched(to, to_pitch), pitched(from, from_pitch), width, height, kind,
                       ordering))

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream) {
    LOGGED(cudaMemcpy2DAsync, to, to_pitch, from, from_pitch, width, height, kind, stream);
    return finish(copy_2d(pitched(to, to_pitch), pitched(from, from_pitch), width, height, kind,
                          ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpy2DAsync,
          (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
           size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
          (to, to_pitch, from, from_pitch, width, height, kind, stream))

BLOCKING_TWINS(cudaMemcpy2DToArray,
               (cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
                size_t height, enum cudaMemcpyKind kind),
               (to, x, y, from, pitch, width, height, kind),
               copy_2d(in_array(to, x, y), pitched(from, pitch), width, height, kind, ordering))

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height,
                                     enum cudaMemcpyKind kind, cudaStream_t stream) {
    LOGGED(cudaMemcpy2DToArrayAsync, to, x, y, from, pitch, width, height, kind, stream);
    return finish(
        copy_2d(in_array(to, x, y), pitched(from, pitch), width, height, kind, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpy2DToArrayAsync,
          (cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
           size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
          (to, x, y, from, pitch, width, height, kind, stream))

BLOCKING_TWINS(cudaMemcpy2DFromArray,
               (void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                size_t height, enum cudaMemcpyKind kind),
               (to, pitch, from, x, y, width, height, kind),
               copy_2d(pitched(to, pitch), in_array(from, x, y), width, height, kind, ordering))

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height,
                                       enum cudaMemcpyKind kind, cudaStream_t stream) {
    LOGGED(cudaMemcpy2DFromArrayAsync, to, pitch, from, x, y, width, height, kind, stream);
    return finish(
        copy_2d(pitched(to, pitch), in_array(from, x, y), width, height, kind, ASYNC_ON(stream)));
}
PTSZ_TWIN(cudaMemcpy2DFromArrayAsync,
          (void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
           size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
          (to, pitch, from, x, y, width, height, kind, stream))

BLOCKING_TWINS(cudaMemcpy2DArrayToArray,
               (cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                size_t from_y, size_t width, size_t height, enum cudaMemcpyKind kind),
               (to, to_x, to_y, from, from_x, from_y, width, height, kind),
               copy_2d(in_array(to, to_x, to_y), in_array(from, from_x, from_y), width, height,
                       kind, ordering))
