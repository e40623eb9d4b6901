#include "driver/driver.h"

#include <dlfcn.h>
#include <string.h>

struct Driver driver;

typedef void (*AnyFunction)(void);

static Status missing_function(void) {
    return MISSING_FUNCTION;
}

static AnyFunction as_function(void *address) {
    AnyFunction function = NULL;
    memcpy((void *)&function, (void *)&address, sizeof function);
    return function;
}

/* Asked for a version that it has not reached, a driver may answer with an older signature. */
static AnyFunction resolve(PFN_cuGetProcAddress_v12000 look_up, const char *name, int version,
                           cuuint64_t flags) {
    void *address = NULL;
    if (version > driver.version || look_up(name, &address, version, flags, NULL) != CUDA_SUCCESS ||
        !address)
        return (AnyFunction)missing_function;
    return as_function(address);
}

#define EVERY_FUNCTION(PLAIN, PER_THREAD, VERSIONED, HAND_TYPED) \
    DRIVER_FUNCTIONS(PLAIN)                                      \
    DRIVER_PTDS_FUNCTIONS(PER_THREAD)                            \
    MAJOR_DRIVER_FUNCTIONS(VERSIONED) DRIVER_HAND_TYPED_FUNCTIONS(HAND_TYPED)

/* One text, since a pointer to each name would need a relocation. */
#define NAME(name, ...) #name "\0"
__extension__ static const char NAMES[] = EVERY_FUNCTION(NAME, NAME, NAME, NAME);

#define ENTRY(field, version, stream) \
    {offsetof(struct Driver, field), version, CU_GET_PROC_ADDRESS_##stream},
#define PLAIN(name, version) ENTRY(name, version, LEGACY_STREAM)
#define PER_THREAD(name, version) ENTRY(name##_ptds, version, PER_THREAD_DEFAULT_STREAM)
#define VERSIONED(name, version) ENTRY(name##_v##version, version, LEGACY_STREAM)
#define HAND_TYPED(name, version, ...) ENTRY(name##_v##version, version, LEGACY_STREAM)
static const struct {
    unsigned short offset, version, flags;
} ENTRIES[] = {EVERY_FUNCTION(PLAIN, PER_THREAD, VERSIONED, HAND_TYPED)};

void *driver_open(void) {
    return dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
}

Status driver_load(void *library) {
    if (!library)
        return cudaErrorInsufficientDriver;
    const PFN_cuDriverGetVersion_v2020 get_version =
        (PFN_cuDriverGetVersion_v2020)as_function(dlsym(library, "cuDriverGetVersion"));
    const PFN_cuGetProcAddress_v12000 look_up =
        (PFN_cuGetProcAddress_v12000)as_function(dlsym(library, "cuGetProcAddress_v2"));
    if (get_version && get_version(&driver.version) == CUDA_ERROR_STUB_LIBRARY)
        return cudaErrorStubLibrary;
    if (driver.version < FIRST_OF_MAJOR || !look_up)
        return cudaErrorInsufficientDriver;

    const char *name = NAMES;
    for (size_t i = 0; i < sizeof ENTRIES / sizeof *ENTRIES; i++, name += strlen(name) + 1) {
        const AnyFunction function = resolve(look_up, name, ENTRIES[i].version, ENTRIES[i].flags);
        memcpy((char *)&driver + ENTRIES[i].offset, (const void *)&function, sizeof function);
    }
    return cudaSuccess;
}
