/* Where in the program a fatbin was registered from. */
#ifndef KERNELS_ORIGIN_H
#define KERNELS_ORIGIN_H

#include "driver/fatbin.h"

/* The start of the record that nvcc wraps a fatbin in. */
typedef struct {
    const FatbinWrapper *wrapper;
    FatbinWrapper as_registered;
    bool came_from_a_file; /* false for code compiled at run time */
} FatbinOrigin;

/* Neither function is thread-safe. */
FatbinOrigin fatbin_origin(const FatbinWrapper *wrapper);
/* True if the library that held `earlier` was unloaded, or `newcomer` is now at its address. */
bool origin_is_gone(const FatbinOrigin *earlier, const FatbinOrigin *newcomer);

#endif
