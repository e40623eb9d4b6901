/* Every copy is described as a 3D box of bytes; a 1D copy is a box with one row. Offsets count the
   box's bytes as if they were packed, without gaps. */
#ifndef STAGING_GEOMETRY_H
#define STAGING_GEOMETRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t width, height, depth;
} Box;

/* The address and layout of a box in memory. */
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

static inline bool is_one_row(Box box) {
    return box.height == 1 && box.depth == 1;
}

/* Returns the size from the box's first byte to its last, gaps included, or 0 on address
   overflow. */
size_t span_of(Region region, Box box);
uintptr_t address_of(Region region, Box box, size_t offset);
/* Returns the largest box of at most `limit` bytes that covers the next bytes of `whole`, starting
   at `offset`. */
Box part_at(Box whole, size_t offset, size_t limit);

#endif
