/* The tables of driver functions. */
#ifndef DRIVER_DRIVER_H
#define DRIVER_DRIVER_H

#include "cuda_runtime_compat.h"
#include "driver/functions.h"
#include "driver/hand_typed.h"
#include "major.h"
#include "os/visibility.h"

#include <cudaTypedefs.h>
#include <stdbool.h>

/* A CUresult or a cudaError_t: the two agree on every value that they share. */
typedef int Status;
/* Unlike a context's address, its id is never reused. */
typedef unsigned long long ContextId;

enum {
    MISSING_FUNCTION = cudaErrorCallRequiresNewerDriver
};

#define TRY(call)                            \
    do {                                     \
        const Status tried = (call);         \
        if (__builtin_expect(tried != 0, 0)) \
            return tried;                    \
    } while (0)

/* What the driver returns if the thread has no context, or one that was reset. */
static inline bool lacks_context(Status status) {
    return status == CUDA_ERROR_INVALID_CONTEXT || status == CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

/* What it returns in a forked child and during exit. */
static inline bool lacks_driver(Status status) {
    return status == CUDA_ERROR_NOT_INITIALIZED || status == CUDA_ERROR_DEINITIALIZED;
}

/* The runtime accepts a driver of an older minor version, but not of an older major. */
enum {
    FIRST_OF_MAJOR = CUDART_VERSION / 1000 * 1000
};

typedef void (*AnyFunction)(void);

#define EVERY_DRIVER_FUNCTION(PLAIN, PER_THREAD, VERSIONED, HAND_TYPED) \
    DRIVER_FUNCTIONS(PLAIN)                                             \
    DRIVER_PTDS_FUNCTIONS(PER_THREAD)                                   \
    MAJOR_DRIVER_FUNCTIONS(VERSIONED) DRIVER_HAND_TYPED_FUNCTIONS(HAND_TYPED)

#define PLAIN_FIELD(name, version) PFN_##name##_v##version name;
#define PER_THREAD_FIELD(name, version) PFN_##name##_v##version##_ptds name##_ptds;
#define VERSIONED_FIELD(name, version) PFN_##name##_v##version name##_v##version;
#define HAND_TYPED_FIELD(name, version, ...) CUresult (*name##_v##version)(__VA_ARGS__);

struct Driver {
    /* These come first, because driver_load fills them as an array. */
    EVERY_DRIVER_FUNCTION(PLAIN_FIELD, PER_THREAD_FIELD, VERSIONED_FIELD, HAND_TYPED_FIELD)
    int version; /* 0 without a driver */
};

/* Once loaded, every entry can be called. One that the driver lacks returns MISSING_FUNCTION.
   `bare` has no hooks, and is for our own work. `driver` is for the calls that the runtime makes
   for the program. */
extern INTERNAL struct Driver bare, driver;

/* Returns NULL if there is no driver. */
void *driver_open(void);
/* Returns the driver's version, or 0. It does not initialise the driver, so fork stays safe. */
int driver_peek_version(void);
/* Each fills `bare`. */
Status driver_load(void *library);
Status driver_load_from(PFN_cuDriverGetVersion_v2020 get_version,
                        PFN_cuGetProcAddress_v12000 look_up);
/* Returns NULL if the loaded driver has no such function. */
AnyFunction driver_look_up(const char *name, int version, bool per_thread);
/* Passes each entry of `driver` through `choose`. */
void driver_replace(AnyFunction (*choose)(const char *name, AnyFunction function));

#endif
