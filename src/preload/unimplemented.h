#ifndef PRELOAD_UNIMPLEMENTED_H
#define PRELOAD_UNIMPLEMENTED_H

#include "preload/relocations.h"

/* We export these, but they have no public prototype and only fail. A program that calls one must
   keep its own runtime. */
static inline bool is_unimplemented(const char *name) {
    return begins(name, "__cudaRegisterHostVar") || begins(name, "__cudaRegisterUnifiedTable") ||
           begins(name, "cudaSubgrid");
}

#endif
