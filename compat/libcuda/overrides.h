/* Pairs each override with the driver's own function. */
#ifndef LIBCUDA_OVERRIDES_H
#define LIBCUDA_OVERRIDES_H

#include "driver/driver.h"
#include "override_list.h"

#include <stdatomic.h>

/* The header renames it to the later form, and we define both. */
#undef cuGetProcAddress

#define OVERRIDE_ID(symbol, ...) OVERRIDE_##symbol,
typedef enum {
    EVERY_OVERRIDE(OVERRIDE_ID) OVERRIDE_COUNT
} Override;

extern INTERNAL _Atomic(AnyFunction) real_functions[OVERRIDE_COUNT];
INTERNAL AnyFunction find_real_function(Override override);

/* It is missing only if another library's constructor calls us before ours has run. */
static inline AnyFunction real_function(Override override) {
    const AnyFunction known = real_functions[override];
    return known ? known : find_real_function(override);
}

#define REAL(symbol) ((__typeof__(symbol) *)real_function(OVERRIDE_##symbol))
/* Starts a definition. The header does not declare the per-thread variants. */
#define OVERRIDE(symbol, ...)     \
    CUresult symbol(__VA_ARGS__); \
    CUresult symbol(__VA_ARGS__)

/* Returns the real driver's export, or NULL. */
void *driver_symbol(const char *name);
/* Like the driver's cuGetProcAddress, but never returns one of our overrides. */
CUresult look_up_real(const char *name, void **address, int version, cuuint64_t flags,
                      CUdriverProcAddressQueryResult *status);

#endif
