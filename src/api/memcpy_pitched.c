/* Offers large copies of rectangles and boxes to the ring. */
#include "api/memcpy.h"
#include "transfer/ring.h"

#include <limits.h>

/* False for an array, and for what the driver might refuse whole but accept in parts. */
static bool region_of(CopySide side, Box box, Region *region) {
    const bool one_slice = box.depth == 1 && side.y == 0 && side.z == 0;
    const size_t rows = one_slice && side.rows_per_slice == 0 ? box.height : side.rows_per_slice;
    if (side.is_array || side.pitch > INT_MAX || rows > INT_MAX || side.z > INT_MAX ||
        side.x > side.pitch || box.width > side.pitch - side.x || side.y > rows ||
        box.height > rows - side.y)
        return false;
    size_t offset = 0;
    *region = (Region){.pitch = side.pitch, .rows_per_slice = rows};
    return !__builtin_mul_overflow(side.z * rows + side.y, side.pitch, &offset) &&
           !__builtin_add_overflow(offset, side.x, &offset) &&
           !__builtin_add_overflow((uintptr_t)side.memory, offset, &region->start);
}

bool ring_copy_pitched(CopySide to, CopySide from, struct cudaExtent box, enum cudaMemcpyKind kind,
                       Ordering ordering, Status *status) {
    Region to_region;
    Region from_region;
    return volume_of(box) >= RING_SMALLEST_COPY && region_of(to, box, &to_region) &&
           region_of(from, box, &from_region) &&
           ring_copy(to_region, from_region, box, kind, ordering, status);
}
