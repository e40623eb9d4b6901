/* The shape of a copy: a box of bytes, of which a plain run is the case with one row. An offset
   counts the box's bytes as if they were packed. */
#ifndef STAGING_GEOMETRY_H
#define STAGING_GEOMETRY_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t width, height, depth;
} Box;

/* Where a box lies in memory. */
typedef struct {
    uintptr_t start;
    size_t pitch, rows_per_slice;
} Region;

static inline size_t smaller(size_t one, size_t other) {
    return one < other ? one : other;
}

static inline size_t volume_of(Box box) {
    return box.width * box.height * box.depth;
}

/* The bytes from the box's first to its last, or 0 if the addresses would wrap around. */
size_t span_of(Region region, Box box);
uintptr_t address_of(Region region, Box box, size_t offset);
/* The largest box of at most `limit` bytes whose bytes are the whole's next from `offset`. */
Box part_at(Box whole, size_t offset, size_t limit);

#endif
