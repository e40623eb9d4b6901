/* Where in the program a fatbin was registered from. */
#ifndef KERNELS_ORIGIN_H
#define KERNELS_ORIGIN_H

#include <stdbool.h>

/* The start of the record that nvcc wraps a fatbin in. */
typedef struct {
    int magic, version;
    const void *image;
} FatbinWrapper;

typedef struct {
    const FatbinWrapper *wrapper;
    FatbinWrapper as_registered;
    bool came_from_a_file; /* not so for code that was compiled while the program ran */
} FatbinOrigin;

/* The caller serialises both of these. */
FatbinOrigin fatbin_origin(const FatbinWrapper *wrapper);
/* True if the file that held `earlier` has been closed, or `newcomer` now lies in its place. */
bool origin_is_gone(const FatbinOrigin *earlier, const FatbinOrigin *newcomer);

#endif
