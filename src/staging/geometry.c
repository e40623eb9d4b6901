#include "staging/geometry.h"

size_t span_of(Region region, Box box) {
    size_t rows = 0;
    size_t span = 0;
    const bool wraps = __builtin_mul_overflow(box.depth - 1, region.rows_per_slice, &rows) ||
                       __builtin_add_overflow(rows, box.height - 1, &rows) ||
                       __builtin_mul_overflow(rows, region.pitch, &span) ||
                       __builtin_add_overflow(span, box.width, &span) ||
                       span > UINTPTR_MAX - region.start;
    return wraps ? 0 : span;
}

uintptr_t address_of(Region region, Box box, size_t offset) {
    const size_t row = offset / box.width;
    const size_t rows_before = row / box.height * region.rows_per_slice + row % box.height;
    return region.start + rows_before * region.pitch + offset % box.width;
}

Box part_at(Box whole, size_t offset, size_t limit) {
    const size_t row = offset / whole.width;
    const size_t slice_size = whole.width * whole.height;
    if (whole.width > limit || offset % whole.width != 0)
        return (Box){smaller(limit, whole.width - offset % whole.width), 1, 1};
    if (slice_size > limit || row % whole.height != 0)
        return (Box){whole.width, smaller(limit / whole.width, whole.height - row % whole.height),
                     1};
    return (Box){whole.width, whole.height,
                 smaller(limit / slice_size, whole.depth - row / whole.height)};
}
