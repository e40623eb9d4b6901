#include "driver/driver.h"

#include "driver/replaced_runtime.h"

#include <dlfcn.h>
#include <string.h>

struct Driver bare, driver;

static PFN_cuGetProcAddress_v12000 get_address;

static Status missing_function(void) {
    return MISSING_FUNCTION;
}

static AnyFunction as_function(void *address) {
    AnyFunction function = NULL;
    memcpy((void *)&function, (void *)&address, sizeof function);
    return function;
}

/* A driver that is asked for a version newer than its own may return an older signature. */
AnyFunction driver_look_up(const char *name, int version, bool per_thread) {
    void *address = NULL;
    const cuuint64_t flags = per_thread ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
                                        : CU_GET_PROC_ADDRESS_LEGACY_STREAM;
    return version <= bare.version &&
                   get_address(name, &address, version, flags, NULL) == CUDA_SUCCESS
               ? as_function(address)
               : NULL;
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

enum {
    FUNCTION_COUNT = sizeof VERSIONS / sizeof *VERSIONS
};

static void *entry_of(struct Driver *table, size_t index) {
    return (char *)table + index * sizeof(AnyFunction);
}

Status driver_load_from(PFN_cuDriverGetVersion_v2020 get_version,
                        PFN_cuGetProcAddress_v12000 look_up) {
    if (get_version && get_version(&bare.version) == CUDA_ERROR_STUB_LIBRARY)
        return cudaErrorStubLibrary;
    if (bare.version < FIRST_OF_MAJOR || !look_up)
        return cudaErrorInsufficientDriver;
    get_address = look_up;
    const char *name = NAMES;
    for (size_t i = 0; i < FUNCTION_COUNT; i++, name += strlen(name) + 1) {
        AnyFunction function =
            driver_look_up(name, VERSIONS[i] & ~IS_PER_THREAD, VERSIONS[i] & IS_PER_THREAD);
        function = function ? function : (AnyFunction)missing_function;
        memcpy(entry_of(&bare, i), (const void *)&function, sizeof function);
    }
    return cudaSuccess;
}

void driver_replace(AnyFunction (*choose)(const char *name, AnyFunction function)) {
    const char *name = NAMES;
    for (size_t i = 0; i < FUNCTION_COUNT; i++, name += strlen(name) + 1) {
        AnyFunction function = NULL;
        memcpy((void *)&function, entry_of(&driver, i), sizeof function);
        function = choose(name, function);
        memcpy(entry_of(&driver, i), (const void *)&function, sizeof function);
    }
}
