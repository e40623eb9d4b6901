/* 2D copies, of pitched memory and of arrays. */
#include "runtime/api/variants.h"
#include "runtime/convert/copy_request.h"

static Status copy_2d(const CopySide *to, const CopySide *from, size_t width, size_t height,
                      enum cudaMemcpyKind kind, Ordering ordering) {
    TRY(enter_context());
    return width && height ? copy_rectangle(to, from, width, height, kind, ordering) : cudaSuccess;
}

DEFINE_BLOCKING_AND_ASYNC(
    cudaMemcpy2D, cudaMemcpy2D_ptds, cudaMemcpy2DAsync, cudaMemcpy2DAsync_ptsz,
    copy_2d(PITCHED(to, to_pitch), PITCHED(from, from_pitch), width, height, kind, ordering),
    (void *, to), (size_t, to_pitch), (const void *, from), (size_t, from_pitch), (size_t, width),
    (size_t, height), (enum cudaMemcpyKind, kind))

DEFINE_BLOCKING_AND_ASYNC(cudaMemcpy2DToArray, cudaMemcpy2DToArray_ptds, cudaMemcpy2DToArrayAsync,
                          cudaMemcpy2DToArrayAsync_ptsz,
                          copy_2d(IN_ARRAY(to, x, y), PITCHED(from, pitch), width, height, kind,
                                  ordering),
                          (cudaArray_t, to), (size_t, x), (size_t, y), (const void *, from),
                          (size_t, pitch), (size_t, width), (size_t, height),
                          (enum cudaMemcpyKind, kind))

DEFINE_BLOCKING_AND_ASYNC(cudaMemcpy2DFromArray, cudaMemcpy2DFromArray_ptds,
                          cudaMemcpy2DFromArrayAsync, cudaMemcpy2DFromArrayAsync_ptsz,
                          copy_2d(PITCHED(to, pitch), IN_ARRAY(from, x, y), width, height, kind,
                                  ordering),
                          (void *, to), (size_t, pitch), (cudaArray_const_t, from), (size_t, x),
                          (size_t, y), (size_t, width), (size_t, height),
                          (enum cudaMemcpyKind, kind))

DEFINE_BLOCKING(cudaMemcpy2DArrayToArray, cudaMemcpy2DArrayToArray_ptds,
                copy_2d(IN_ARRAY(to, to_x, to_y), IN_ARRAY(from, from_x, from_y), width, height,
                        kind, ordering),
                (cudaArray_t, to), (size_t, to_x), (size_t, to_y), (cudaArray_const_t, from),
                (size_t, from_x), (size_t, from_y), (size_t, width), (size_t, height),
                (enum cudaMemcpyKind, kind))
