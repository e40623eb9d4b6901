/* Pairs each override of a library named libcuda.so.1 with the function behind it. The driver front
   and the recorder each have an override_list.h, which defines LIBRARY_BEHIND and EVERY_OVERRIDE.
 */
#ifndef FRONT_OVERRIDES_H
#define FRONT_OVERRIDES_H

#include "driver/driver.h"
#include "override_list.h"

#include <stdatomic.h>

/* The header renames it to the later form, and we define both. */
#undef cuGetProcAddress

/* X(exported symbol, name for cuGetProcAddress, version of the signature, flags) */
#define LOOKUP_OVERRIDES(X)                         \
    X(cuGetProcAddress, cuGetProcAddress, 11030, 0) \
    X(cuGetProcAddress_v2, cuGetProcAddress, 12000, 0)

enum {
    PER_THREAD = 1, /* stream 0 is the per-thread stream */
    /* With either of these, a lookup returns the override only if such a setting is on. */
    FOR_LEAN = 2,
    FOR_WAITS = 4
};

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

/* The library defines this. While it is false, a lookup returns the function behind. */
bool override_is_on(int flags);

CUresult missing_function(void);
/* Returns the real driver's export, or NULL. */
void *driver_symbol(const char *name);
/* Like the driver's cuGetProcAddress, but never returns one of our overrides. */
CUresult look_up_real(const char *name, void **address, int version, cuuint64_t flags,
                      CUdriverProcAddressQueryResult *status);

#endif
