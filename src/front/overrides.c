#include "front/overrides.h"

#include "os/unhooked.h"

#include <string.h>

#define DECLARE(symbol, ...) void our_##symbol(void) __asm__(#symbol);
EVERY_OVERRIDE(DECLARE)

/* A list may have more columns. */
#define FIRST(first, ...) first
#define ROW(symbol, name, version, ...) \
    {#symbol, #name, version, FIRST(__VA_ARGS__, none), our_##symbol},
static const struct {
    const char *symbol, *name;
    int version, flags;
    AnyFunction ours;
} OVERRIDES[] = {EVERY_OVERRIDE(ROW)};

_Atomic(AnyFunction) real_functions[OVERRIDE_COUNT];

CUresult missing_function(void) {
    return CUDA_ERROR_NOT_FOUND;
}

static void *as_address(AnyFunction function) {
    return __extension__(void *) function;
}

void *driver_symbol(const char *name) {
    static _Atomic(void *) library;
    if (!library)
        library = dlopen(LIBRARY_BEHIND, RTLD_LAZY | RTLD_NOLOAD);
    return library ? UNHOOKED_DLSYM(library, name) : NULL;
}

AnyFunction find_real_function(Override override) {
    const AnyFunction found = __extension__(AnyFunction) driver_symbol(OVERRIDES[override].symbol);
    return real_functions[override] =
               found && found != OVERRIDES[override].ours ? found : (AnyFunction)missing_function;
}

/* Done now, because a later dlsym could wait for the loader's lock in the middle of a CUDA call. */
__attribute__((constructor)) static void find_real_functions(void) {
    for (Override override = 0; override < OVERRIDE_COUNT; override++)
        find_real_function(override);
    dlerror();
}

/* A driver that looks its own functions up by the name libcuda.so.1 finds ours. */
static void take_out_override(void **address) {
    for (Override override = 0; override < OVERRIDE_COUNT; override++)
        if (*address == as_address(OVERRIDES[override].ours))
            *address = as_address(real_function(override));
}

CUresult look_up_real(const char *name, void **address, int version, cuuint64_t flags,
                      CUdriverProcAddressQueryResult *status) {
    const CUresult result = REAL(cuGetProcAddress_v2)(name, address, version, flags, status);
    if (result == CUDA_SUCCESS && address && *address)
        take_out_override(address);
    return result;
}

/* The driver returns the same function for the same signature, whichever version was asked for. */
static bool has_our_signature(Override override, const void *address) {
    void *known = NULL;
    const cuuint64_t stream = OVERRIDES[override].flags & PER_THREAD
                                  ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
                                  : CU_GET_PROC_ADDRESS_LEGACY_STREAM;
    if (real_function(override) == (AnyFunction)missing_function)
        return false;
    return address == as_address(real_function(override)) ||
           (look_up_real(OVERRIDES[override].name, &known, OVERRIDES[override].version, stream,
                         NULL) == CUDA_SUCCESS &&
            address == known);
}

static CUresult put_in_override(CUresult result, const char *name, void **address) {
    if (result != CUDA_SUCCESS || !name || !address || !*address)
        return result;
    for (Override override = 0; override < OVERRIDE_COUNT; override++)
        if (strcmp(name, OVERRIDES[override].name) == 0 &&
            override_is_on(OVERRIDES[override].flags) && has_our_signature(override, *address)) {
            *address = as_address(OVERRIDES[override].ours);
            break;
        }
    return result;
}

OVERRIDE(cuGetProcAddress, const char *name, void **address, int version, cuuint64_t flags) {
    return put_in_override(REAL(cuGetProcAddress)(name, address, version, flags), name, address);
}

CUresult cuGetProcAddress_v2(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *symbolStatus) {
    return put_in_override(REAL(cuGetProcAddress_v2)(symbol, pfn, cudaVersion, flags, symbolStatus),
                           symbol, pfn);
}
