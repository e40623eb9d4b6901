#include "driver/driver.h"

#include "driver/replaced_runtime.h"

#include <dlfcn.h>
#include <string.h>

struct Driver driver;

static Status missing_function(void) {
    return MISSING_FUNCTION;
}

static AnyFunction as_function(void *address) {
    AnyFunction function = NULL;
    memcpy((void *)&function, (void *)&address, sizeof function);
    return function;
}

/* A driver that is asked for a version newer than its own may return an older signature. */
static AnyFunction resolve(PFN_cuGetProcAddress_v12000 look_up, const char *name, int version,
                           cuuint64_t flags) {
    void *address = NULL;
    if (version > driver.version || look_up(name, &address, version, flags, NULL) != CUDA_SUCCESS ||
        !address)
        return (AnyFunction)missing_function;
    return as_function(address);
}

/* One string, because a pointer to each name would need a relocation. */
#define NAME(name, ...) #name "\0"
__extension__ static const char NAMES[] = EVERY_DRIVER_FUNCTION(NAME, NAME, NAME, NAME);

enum {
    IS_PER_THREAD = 1 << 15
};
#define LEGACY(name, version) version,
#define PER_THREAD(name, version) (version) | IS_PER_THREAD,
#define HAND_TYPED(name, version, ...) version,
static const unsigned short VERSIONS[] = {
    EVERY_DRIVER_FUNCTION(LEGACY, PER_THREAD, LEGACY, HAND_TYPED)};

static void *open_by_name(void) {
    return dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
}

/* On NixOS, only the RUNPATH of NVIDIA's runtime leads to the driver. The last try is there for
   dlerror's message. */
void *driver_open(void) {
    void *library = open_by_name();
    if (library || !cudartLiteOpenDriverOfReplaced)
        return library;
    library = cudartLiteOpenDriverOfReplaced(&driver);
    return library ? library : open_by_name();
}

static PFN_cuDriverGetVersion_v2020 version_function(void *library) {
    return (PFN_cuDriverGetVersion_v2020)as_function(dlsym(library, "cuDriverGetVersion"));
}

int driver_peek_version(void) {
    int version = 0;
    void *library = driver_open();
    const PFN_cuDriverGetVersion_v2020 get_version = library ? version_function(library) : NULL;
    return get_version && get_version(&version) == CUDA_SUCCESS ? version : 0;
}

Status driver_load(void *library) {
    if (!library)
        return cudaErrorInsufficientDriver;
    return driver_load_from(version_function(library), (PFN_cuGetProcAddress_v12000)as_function(
                                                           dlsym(library, "cuGetProcAddress_v2")));
}

Status driver_load_from(PFN_cuDriverGetVersion_v2020 get_version,
                        PFN_cuGetProcAddress_v12000 look_up) {
    if (get_version && get_version(&driver.version) == CUDA_ERROR_STUB_LIBRARY)
        return cudaErrorStubLibrary;
    if (driver.version < FIRST_OF_MAJOR || !look_up)
        return cudaErrorInsufficientDriver;

    const char *name = NAMES;
    for (size_t i = 0; i < sizeof VERSIONS / sizeof *VERSIONS; i++, name += strlen(name) + 1) {
        const cuuint64_t flags = VERSIONS[i] & IS_PER_THREAD
                                     ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
                                     : CU_GET_PROC_ADDRESS_LEGACY_STREAM;
        const AnyFunction function = resolve(look_up, name, VERSIONS[i] & ~IS_PER_THREAD, flags);
        memcpy((char *)&driver + i * sizeof function, (const void *)&function, sizeof function);
    }
    return cudaSuccess;
}
