/* The front's side of CUDART_LITE_LEAN. */
#include "hooks/lean.h"

#include "front/front.h"
#include "front/overrides.h"
#include "front/waits.h"

/* lean_wrap_driver has put these in the table. */
#define IN_TABLE(symbol) (front_is_lean() ? driver.symbol : REAL(symbol))
#define FROM_TABLE(symbol, arguments, ...) \
    OVERRIDE(symbol, __VA_ARGS__) {        \
        return IN_TABLE(symbol) arguments; \
    }

#define LIBRARY_OPTIONS                                                                         \
    CUjit_option *jit_options, void **jit_values, unsigned jit_count, CUlibraryOption *options, \
        void **values, unsigned count

FROM_TABLE(cuDevicePrimaryCtxRetain, (context, device), CUcontext *context, CUdevice device)
FROM_TABLE(cuCtxSetLimit, (limit, value), CUlimit limit, size_t value)
FROM_TABLE(cuGetErrorString, (error, text), CUresult error, const char **text)
FROM_TABLE(cuLibraryLoadData,
           (library, code, jit_options, jit_values, jit_count, options, values, count),
           CUlibrary *library, const void *code, LIBRARY_OPTIONS)
FROM_TABLE(cuLibraryLoadFromFile,
           (library, path, jit_options, jit_values, jit_count, options, values, count),
           CUlibrary *library, const char *path, LIBRARY_OPTIONS)

#define LOADS(symbol, admission, arguments, ...)      \
    OVERRIDE(symbol, CUmodule *module, __VA_ARGS__) { \
        TRY(front_is_lean() ? (admission) : 0);       \
        return REAL(symbol) arguments;                \
    }

LOADS(cuModuleLoad, lean_admit_file(path), (module, path), const char *path)
LOADS(cuModuleLoadData, lean_admit_code(code), (module, code), const void *code)
LOADS(cuModuleLoadFatBinary, lean_admit_code(code), (module, code), const void *code)
LOADS(cuModuleLoadDataEx, lean_admit_code(code), (module, code, count, options, values),
      const void *code, unsigned count, CUjit_option *options, void **values)

static CUresult note_creation(CUresult result, const CUcontext *context) {
    if (result == CUDA_SUCCESS && front_is_lean())
        lean_note_created(*context);
    return front_has_started() ? then_apply_wait_setting(result) : result;
}

OVERRIDE(cuCtxCreate_v2, CUcontext *context, unsigned flags, CUdevice device) {
    return note_creation(REAL(cuCtxCreate_v2)(context, flags, device), context);
}

OVERRIDE(cuCtxCreate_v3, CUcontext *context, CUexecAffinityParam *affinities, int count,
         unsigned flags, CUdevice device) {
    return note_creation(REAL(cuCtxCreate_v3)(context, affinities, count, flags, device), context);
}

static CUresult create_v4(CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
                          CUdevice device) {
    return note_creation(REAL(cuCtxCreate_v4)(context, parameters, flags, device), context);
}

/* Both functions came with CUDA 12.5. On an older driver, dlsym must not find ours either. The
   loader calls this before any sanitizer is ready. */
#pragma weak cuStreamGetCtx_v2
__attribute__((used, no_sanitize("address", "thread", "undefined"))) static __typeof__(create_v4) *
choose_create_v4(void) {
    return cuStreamGetCtx_v2 ? create_v4 : NULL;
}

__typeof__(create_v4) cuCtxCreate_v4 __attribute__((ifunc("choose_create_v4")));
