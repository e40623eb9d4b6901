#include "driver/driver.h"

#include <dlfcn.h>
#include <string.h>

struct Driver driver;

typedef void (*AnyFunction)(void);

static Status missing_function(void) {
    return cudaErrorCallRequiresNewerDriver;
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

#define LOAD(field, name, version, stream) \
    driver.field =                         \
        (__typeof__(driver.field))resolve(look_up, name, version, CU_GET_PROC_ADDRESS_##stream);
#define LOAD_PLAIN(name, version) LOAD(name, #name, version, LEGACY_STREAM)
#define LOAD_PTDS(name, version) LOAD(name##_ptds, #name, version, PER_THREAD_DEFAULT_STREAM)
#define LOAD_VERSIONED(name, version) LOAD(name##_v##version, #name, version, LEGACY_STREAM)
#define LOAD_HAND_TYPED(name, version, ...) LOAD(name##_v##version, #name, version, LEGACY_STREAM)
    DRIVER_FUNCTIONS(LOAD_PLAIN)
    DRIVER_PTDS_FUNCTIONS(LOAD_PTDS)
    MAJOR_DRIVER_FUNCTIONS(LOAD_VERSIONED)
    DRIVER_HAND_TYPED_FUNCTIONS(LOAD_HAND_TYPED)
    return cudaSuccess;
}
