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

static AnyFunction resolve(PFN_cuGetProcAddress_v12000 look_up, const char *name, int version,
                           cuuint64_t flags) {
    void *address = NULL;
    if (look_up(name, &address, version, flags, NULL) != CUDA_SUCCESS || !address)
        return (AnyFunction)missing_function;
    return as_function(address);
}

/* Asked for a version that it has not reached, a driver may answer with an older signature. */
static AnyFunction resolve_exactly(PFN_cuGetProcAddress_v12000 look_up, const char *name,
                                   int version) {
    if (version > driver.version)
        return (AnyFunction)missing_function;
    return resolve(look_up, name, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM);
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

#define LOAD(name, version)                                                 \
    driver.name = (PFN_##name##_v##version)resolve(look_up, #name, version, \
                                                   CU_GET_PROC_ADDRESS_LEGACY_STREAM);
    DRIVER_FUNCTIONS(LOAD)
#undef LOAD
#define LOAD(name, version)                                       \
    driver.name##_ptds = (PFN_##name##_v##version##_ptds)resolve( \
        look_up, #name, version, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    DRIVER_PTDS_FUNCTIONS(LOAD)
#undef LOAD
#define LOAD(name, version, ...) \
    driver.name##_v##version = (CUresult (*)(__VA_ARGS__))resolve_exactly(look_up, #name, version);
    DRIVER_HAND_TYPED_FUNCTIONS(LOAD)
#undef LOAD
    return cudaSuccess;
}
