/* CUDART_LITE_LEAN: takes a new context's stack away, until code is loaded that may need it. */
#include "hooks/fault_hint.h"
#include "hooks/hook.h"
#include "hooks/stack_need.h"
#include "hooks/stacks.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* A context that somebody else started may have a limit of theirs, and code that we have not seen.
 */
HOOK(cuDevicePrimaryCtxRetain, CUcontext *context, CUdevice device) {
    unsigned flags = 0;
    int was_active = 1;
    if (!settings.lean)
        return NEXT(cuDevicePrimaryCtxRetain)(context, device);
    lock_stacks();
    bare.cuDevicePrimaryCtxGetState(device, &flags, &was_active);
    const CUresult result = NEXT(cuDevicePrimaryCtxRetain)(context, device);
    if (result == CUDA_SUCCESS && !was_active)
        trim_stack(*context);
    unlock_stacks();
    return result;
}

HOOK(cuCtxSetLimit, CUlimit limit, size_t value) {
    CUcontext context = NULL;
    if (!settings.lean || limit != CU_LIMIT_STACK_SIZE)
        return NEXT(cuCtxSetLimit)(limit, value);
    lock_stacks();
    const CUresult result = NEXT(cuCtxSetLimit)(limit, value);
    if (result == CUDA_SUCCESS && bare.cuCtxGetCurrent(&context) == CUDA_SUCCESS)
        forget_stack(context);
    unlock_stacks();
    return result;
}

/* If this fails, the code must not be loaded. */
static Status restore_for(const char *reason) {
    if (!reason || !settings.lean)
        return CUDA_SUCCESS;
    lock_stacks();
    const Status status = restore_stacks(reason);
    unlock_stacks();
    return status;
}

static atomic_bool has_our_runtime;

void hooks_note_our_runtime(void) {
    has_our_runtime = true;
}

/* NVIDIA's runtimes have their own texts for errors, so there a fault would come with no hint. */
static const char *need_of(const void *code) {
    return reason_for_stack(code, has_our_runtime);
}

#define LOADS(symbol, reason, ...)                  \
    HOOK(symbol, DECLARATIONS(__VA_ARGS__)) {       \
        TRY(restore_for(reason));                   \
        return NEXT(symbol)(NAMES_OF(__VA_ARGS__)); \
    }

LOADS(cuLibraryLoadData, need_of(code), (CUlibrary *, library), (const void *, code),
      LIBRARY_OPTIONS)
LOADS(cuLibraryLoadFromFile, path, (CUlibrary *, library), (const char *, path), LIBRARY_OPTIONS)
LOADS(cuModuleLoad, path, (CUmodule *, module), (const char *, path))
LOADS(cuModuleLoadData, need_of(code), (CUmodule *, module), (const void *, code))
LOADS(cuModuleLoadFatBinary, need_of(code), (CUmodule *, module), (const void *, code))
LOADS(cuModuleLoadDataEx, need_of(code), (CUmodule *, module), (const void *, code),
      (unsigned, count), (CUjit_option *, options), (void **, values))

/* The driver's wording stays at the start, since programs match on it. */
HOOK(cuGetErrorString, CUresult error, const char **text) {
    static _Atomic(char *) kept[CUDA_ERROR_LAUNCH_FAILED - CUDA_ERROR_ILLEGAL_ADDRESS + 1];
    TRY(NEXT(cuGetErrorString)(error, text));
    if (!may_be_stack_overflow(error) || !has_trimmed_stack())
        return CUDA_SUCCESS;
    _Atomic(char *) *longer = &kept[error - CUDA_ERROR_ILLEGAL_ADDRESS];
    char *made = NULL;
    if (!*longer && asprintf(&made, "%s (" LEAN_FAULT_HINT ")", *text) > 0 &&
        !atomic_compare_exchange_strong(longer, &(char *){NULL}, made))
        free(made);
    *text = *longer ? *longer : *text;
    return CUDA_SUCCESS;
}
