/* Offers copies to the staging engine. What it declines goes to the driver with the same
   arguments, so every refusal is the driver's own. */
#include "front/front.h"
#include "front/overrides.h"
#include "front/waits.h"
#include "runtime/convert/staged_copy.h"

static Outcome stage_bytes(CUdeviceptr to, CUdeviceptr from, size_t size, enum cudaMemcpyKind kind,
                           Ordering ordering) {
    if (size < SMALLEST_MEDIUM_COPY)
        return (Outcome){0};
    return stage_run(front_staging(), (void *)to, (void *)from, size, kind, ordering);
}

/* For any other pair of memory types, it returns a kind that is never staged. */
static enum cudaMemcpyKind kind_of(CUmemorytype to, CUmemorytype from) {
    if (to == CU_MEMORYTYPE_UNIFIED && from == CU_MEMORYTYPE_UNIFIED)
        return cudaMemcpyDefault;
    if ((to == CU_MEMORYTYPE_DEVICE || to == CU_MEMORYTYPE_UNIFIED) &&
        (from == CU_MEMORYTYPE_HOST || from == CU_MEMORYTYPE_UNIFIED))
        return cudaMemcpyHostToDevice;
    if ((from == CU_MEMORYTYPE_DEVICE || from == CU_MEMORYTYPE_UNIFIED) &&
        (to == CU_MEMORYTYPE_HOST || to == CU_MEMORYTYPE_UNIFIED))
        return cudaMemcpyDeviceToHost;
    return cudaMemcpyDeviceToDevice;
}

#define SIDE(copy, end, rows, slice)                                     \
    (&(CopySide){.memory = (copy)->end##MemoryType == CU_MEMORYTYPE_HOST \
                               ? (copy)->end##Host                       \
                               : (const void *)(copy)->end##Device,      \
                 .pitch = (copy)->end##Pitch,                            \
                 .rows_per_slice = (rows),                               \
                 .x = (copy)->end##XInBytes,                             \
                 .y = (copy)->end##Y,                                    \
                 .z = (slice)})

static Outcome stage_sides(const CopySide *to, const CopySide *from, struct cudaExtent extent,
                           enum cudaMemcpyKind kind, Ordering ordering) {
    if (volume_of((Box){extent.width, extent.height, extent.depth}) < SMALLEST_RING_COPY)
        return (Outcome){0};
    return stage_pitched(front_staging(), to, from, extent, kind, ordering);
}

static Outcome stage_2d(const CUDA_MEMCPY2D *copy, Ordering ordering) {
    if (!copy)
        return (Outcome){0};
    return stage_sides(SIDE(copy, dst, copy->dstY + copy->Height, 0),
                       SIDE(copy, src, copy->srcY + copy->Height, 0),
                       (struct cudaExtent){copy->WidthInBytes, copy->Height, 1},
                       kind_of(copy->dstMemoryType, copy->srcMemoryType), ordering);
}

static Outcome stage_3d(const CUDA_MEMCPY3D *copy, Ordering ordering) {
    if (!copy || copy->srcLOD || copy->dstLOD || copy->reserved0 || copy->reserved1)
        return (Outcome){0};
    return stage_sides(SIDE(copy, dst, copy->dstHeight, copy->dstZ),
                       SIDE(copy, src, copy->srcHeight, copy->srcZ),
                       (struct cudaExtent){copy->WidthInBytes, copy->Height, copy->Depth},
                       kind_of(copy->dstMemoryType, copy->srcMemoryType), ordering);
}

#define EACH(...) __VA_ARGS__

/* `stage` is an expression in the parameters and `ordering`. */
#define FORM(symbol, where, stage, parameters, arguments)                  \
    OVERRIDE(symbol, EACH parameters) {                                    \
        const Ordering ordering = where;                                   \
        apply_wait_setting();                                              \
        const Outcome outcome = stage;                                     \
        return (CUresult)STAGED_OR(outcome, REAL(symbol)(EACH arguments)); \
    }

#define BLOCKING_FORMS(legacy, ptds, stage, parameters, arguments) \
    FORM(legacy, BLOCKING_LEGACY, stage, parameters, arguments)    \
    FORM(ptds, BLOCKING_PER_THREAD, stage, parameters, arguments)

#define ALL_FORMS(legacy, ptds, async, async_ptsz, stage, parameters, arguments)              \
    BLOCKING_FORMS(legacy, ptds, stage, parameters, arguments)                                \
    FORM(async, ASYNC_ON(stream), stage, (EACH parameters, CUstream stream),                  \
         (EACH arguments, stream))                                                            \
    FORM(async_ptsz, ASYNC_ON(per_thread(stream)), stage, (EACH parameters, CUstream stream), \
         (EACH arguments, stream))

ALL_FORMS(cuMemcpy, cuMemcpy_ptds, cuMemcpyAsync, cuMemcpyAsync_ptsz,
          stage_bytes(to, from, size, cudaMemcpyDefault, ordering),
          (CUdeviceptr to, CUdeviceptr from, size_t size), (to, from, size))

ALL_FORMS(cuMemcpyHtoD_v2, cuMemcpyHtoD_v2_ptds, cuMemcpyHtoDAsync_v2, cuMemcpyHtoDAsync_v2_ptsz,
          stage_bytes(to, (CUdeviceptr)from, size, cudaMemcpyHostToDevice, ordering),
          (CUdeviceptr to, const void *from, size_t size), (to, from, size))

ALL_FORMS(cuMemcpyDtoH_v2, cuMemcpyDtoH_v2_ptds, cuMemcpyDtoHAsync_v2, cuMemcpyDtoHAsync_v2_ptsz,
          stage_bytes((CUdeviceptr)to, from, size, cudaMemcpyDeviceToHost, ordering),
          (void *to, CUdeviceptr from, size_t size), (to, from, size))

ALL_FORMS(cuMemcpy2D_v2, cuMemcpy2D_v2_ptds, cuMemcpy2DAsync_v2, cuMemcpy2DAsync_v2_ptsz,
          stage_2d(copy, ordering), (const CUDA_MEMCPY2D *copy), (copy))

BLOCKING_FORMS(cuMemcpy2DUnaligned_v2, cuMemcpy2DUnaligned_v2_ptds, stage_2d(copy, ordering),
               (const CUDA_MEMCPY2D *copy), (copy))

ALL_FORMS(cuMemcpy3D_v2, cuMemcpy3D_v2_ptds, cuMemcpy3DAsync_v2, cuMemcpy3DAsync_v2_ptsz,
          stage_3d(copy, ordering), (const CUDA_MEMCPY3D *copy), (copy))
