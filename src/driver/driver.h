/* The table of driver functions. */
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
/* Unlike an address, it never recurs. */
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

/* The driver's answers when the thread has no context, or one that was reset. */
static inline bool lacks_context(Status status) {
    return status == CUDA_ERROR_INVALID_CONTEXT || status == CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

/* Its answers in a forked child and during exit. */
static inline bool lacks_driver(Status status) {
    return status == CUDA_ERROR_NOT_INITIALIZED || status == CUDA_ERROR_DEINITIALIZED;
}

/* A driver of an older minor serves a newer runtime; one of an older major does not. */
enum {
    FIRST_OF_MAJOR = CUDART_VERSION / 1000 * 1000
};

struct Driver {
#define FIELD(name, version) PFN_##name##_v##version name;
    DRIVER_FUNCTIONS(FIELD)
#undef FIELD
#define FIELD(name, version) PFN_##name##_v##version##_ptds name##_ptds;
    DRIVER_PTDS_FUNCTIONS(FIELD)
#undef FIELD
#define FIELD(name, version) PFN_##name##_v##version name##_v##version;
    MAJOR_DRIVER_FUNCTIONS(FIELD)
#undef FIELD
#define FIELD(name, version, ...) CUresult (*name##_v##version)(__VA_ARGS__);
    DRIVER_HAND_TYPED_FUNCTIONS(FIELD)
#undef FIELD
    int version; /* 0 without a driver */
};

/* Once loaded, every entry can be called: one that the driver lacks answers 36. */
extern INTERNAL struct Driver driver;

/* Returns null when there is no driver. */
void *driver_open(void);
Status driver_load(void *library);

#endif
