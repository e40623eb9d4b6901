#include "runtime/convert/staged_copy.h"

#include <limits.h>

static Outcome offer(Staging *staging, Region to, Region from, Box box, enum cudaMemcpyKind kind,
                     Ordering ordering) {
    if (!staging || (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToHost &&
                     kind != cudaMemcpyDefault))
        return (Outcome){0};
    const Direction direction = kind == cudaMemcpyHostToDevice   ? UPLOAD
                                : kind == cudaMemcpyDeviceToHost ? DOWNLOAD
                                                                 : EITHER_WAY;
    return staging_copy(staging, &(Copy){to, from, box, direction, ordering});
}

Outcome stage_run(Staging *staging, void *to, const void *from, size_t size,
                  enum cudaMemcpyKind kind, Ordering ordering) {
    return offer(staging, (Region){(uintptr_t)to, size, 1}, (Region){(uintptr_t)from, size, 1},
                 (Box){size, 1, 1}, kind, ordering);
}

/* Returns false for an array, and for a region that the driver might reject but accept in
   chunks. */
static bool region_of(const CopySide *side, Box box, Region *region) {
    const bool one_slice = box.depth == 1 && side->y == 0 && side->z == 0;
    const size_t rows = one_slice && side->rows_per_slice == 0 ? box.height : side->rows_per_slice;
    if (side->is_array || side->pitch > INT_MAX || rows > INT_MAX || side->z > INT_MAX ||
        side->x > side->pitch || box.width > side->pitch - side->x || side->y > rows ||
        box.height > rows - side->y)
        return false;
    size_t offset = 0;
    *region = (Region){.pitch = side->pitch, .rows_per_slice = rows};
    return !__builtin_mul_overflow(side->z * rows + side->y, side->pitch, &offset) &&
           !__builtin_add_overflow(offset, side->x, &offset) &&
           !__builtin_add_overflow((uintptr_t)side->memory, offset, &region->start);
}

Outcome stage_pitched(Staging *staging, const CopySide *to, const CopySide *from,
                      struct cudaExtent extent, enum cudaMemcpyKind kind, Ordering ordering) {
    const Box box = {extent.width, extent.height, extent.depth};
    Region to_region;
    Region from_region;
    if (volume_of(box) < SMALLEST_RING_COPY || !region_of(to, box, &to_region) ||
        !region_of(from, box, &from_region))
        return (Outcome){0};
    return offer(staging, to_region, from_region, box, kind, ordering);
}
