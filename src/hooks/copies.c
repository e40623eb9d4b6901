/* Offers copies to the staging engine. What it declines goes to the driver with the same arguments,
   so every refusal is the driver's own. */
#include "driver/streams.h"
#include "hooks/hook.h"
#include "staging/staging.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>

static _Atomic(Staging *) staging;

static void create_staging(void) {
    int count = 0;
    if (bare.cuDeviceGetCount(&count) == CUDA_SUCCESS)
        staging = staging_create(count);
}

void leave_staging(CUcontext created, CUdevice device, bool surely) {
    if (staging)
        staging_leave(staging, device < 0 ? created : active_primary_context(device), surely);
}

void forget_staging_in_child(void) {
    staging = NULL;
}

void hooks_close(void) {
    if (staging)
        staging_close(staging);
}

/* Without a live context the driver has an error to report. */
static Outcome offer(const Copy *copy) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    ContextId context = 0;
    if (bare.cuCtxGetId(NULL, &context) != CUDA_SUCCESS)
        return (Outcome){0};
    pthread_once(&once, create_staging);
    return staging ? staging_copy(staging, copy) : (Outcome){0};
}

static Outcome offer_bytes(uintptr_t to, uintptr_t from, size_t size, Direction direction,
                           Ordering ordering) {
    if (size < SMALLEST_MEDIUM_COPY)
        return (Outcome){0};
    return offer(&(Copy){{to, size, 1}, {from, size, 1}, {size, 1, 1}, direction, ordering});
}

/* One end of a 2D or 3D copy. */
typedef struct {
    CUmemorytype type;
    uintptr_t memory;
    size_t pitch, rows_per_slice, x, y, z;
} Side;

#define SIDE(copy, end, rows, slice)                                                         \
    (&(Side){(copy)->end##MemoryType,                                                        \
             (copy)->end##MemoryType == CU_MEMORYTYPE_HOST ? (uintptr_t)(copy)->end##Host    \
                                                           : (uintptr_t)(copy)->end##Device, \
             (copy)->end##Pitch, rows, (copy)->end##XInBytes, (copy)->end##Y, slice})

/* Returns false for a region that the driver might reject but accept in chunks. */
static bool region_of(const Side *side, Box box, Region *region) {
    const bool one_slice = box.depth == 1 && side->y == 0 && side->z == 0;
    const size_t rows = one_slice && side->rows_per_slice == 0 ? box.height : side->rows_per_slice;
    if (side->pitch > INT_MAX || rows > INT_MAX || side->z > INT_MAX || side->x > side->pitch ||
        box.width > side->pitch - side->x || side->y > rows || box.height > rows - side->y)
        return false;
    size_t offset = 0;
    *region = (Region){.pitch = side->pitch, .rows_per_slice = rows};
    return !__builtin_mul_overflow(side->z * rows + side->y, side->pitch, &offset) &&
           !__builtin_add_overflow(offset, side->x, &offset) &&
           !__builtin_add_overflow(side->memory, offset, &region->start);
}

static bool may_be(const Side *side, CUmemorytype type) {
    return side->type == type || side->type == CU_MEMORYTYPE_UNIFIED;
}

/* A graph for several rows serves one address alone, which a medium copy would not repay. */
static Outcome offer_box(const Side *to, const Side *from, Box box, Ordering ordering) {
    const bool up = may_be(to, CU_MEMORYTYPE_DEVICE) && may_be(from, CU_MEMORYTYPE_HOST);
    const bool down = may_be(to, CU_MEMORYTYPE_HOST) && may_be(from, CU_MEMORYTYPE_DEVICE);
    Copy copy = {.box = box,
                 .direction = up && down ? EITHER_WAY
                              : up       ? UPLOAD
                                         : DOWNLOAD,
                 .ordering = ordering};
    if (volume_of(box) < SMALLEST_RING_COPY || !(up || down) || !region_of(to, box, &copy.to) ||
        !region_of(from, box, &copy.from))
        return (Outcome){0};
    return offer(&copy);
}

static Outcome offer_2d(const CUDA_MEMCPY2D *copy, Ordering ordering) {
    if (!copy)
        return (Outcome){0};
    return offer_box(SIDE(copy, dst, copy->dstY + copy->Height, 0),
                     SIDE(copy, src, copy->srcY + copy->Height, 0),
                     (Box){copy->WidthInBytes, copy->Height, 1}, ordering);
}

static Outcome offer_3d(const CUDA_MEMCPY3D *copy, Ordering ordering) {
    if (!copy || copy->srcLOD || copy->dstLOD || copy->reserved0 || copy->reserved1)
        return (Outcome){0};
    return offer_box(SIDE(copy, dst, copy->dstHeight, copy->dstZ),
                     SIDE(copy, src, copy->srcHeight, copy->srcZ),
                     (Box){copy->WidthInBytes, copy->Height, copy->Depth}, ordering);
}

/* `offered` is an expression in the parameters and `ordering`. */
#define FORM(symbol, where, offered, ...)                            \
    HOOK(symbol, DECLARATIONS(__VA_ARGS__)) {                        \
        const Ordering ordering = where;                             \
        if (settings.wait != WAIT_SPIN)                              \
            apply_wait_setting();                                    \
        const Outcome outcome = offered;                             \
        if (outcome.handled)                                         \
            return (CUresult)outcome.status;                         \
        const CUresult result = NEXT(symbol)(NAMES_OF(__VA_ARGS__)); \
        if (outcome.model && result == CUDA_SUCCESS)                 \
            staging_note_fallback(&outcome);                         \
        return result;                                               \
    }

#define BLOCKING_FORMS(symbol, ...)            \
    FORM(symbol, BLOCKING_LEGACY, __VA_ARGS__) \
    FORM(symbol##_ptds, BLOCKING_PER_THREAD, __VA_ARGS__)

#define ALL_FORMS(symbol, async, ...)                     \
    BLOCKING_FORMS(symbol, __VA_ARGS__)                   \
    FORM(async, ASYNC_ON(stream), __VA_ARGS__, IN_STREAM) \
    FORM(async##_ptsz, ASYNC_ON(per_thread(stream)), __VA_ARGS__, IN_STREAM)

ALL_FORMS(cuMemcpy, cuMemcpyAsync, offer_bytes(to, from, size, EITHER_WAY, ordering), EITHER_SIDE)

ALL_FORMS(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2,
          offer_bytes(to, (uintptr_t)from, size, UPLOAD, ordering), TO_DEVICE)

ALL_FORMS(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2,
          offer_bytes((uintptr_t)to, from, size, DOWNLOAD, ordering), TO_HOST)

ALL_FORMS(cuMemcpy2D_v2, cuMemcpy2DAsync_v2, offer_2d(copy, ordering), ROWS_2D)

BLOCKING_FORMS(cuMemcpy2DUnaligned_v2, offer_2d(copy, ordering), ROWS_2D)

ALL_FORMS(cuMemcpy3D_v2, cuMemcpy3DAsync_v2, offer_3d(copy, ordering), BOX_3D)
