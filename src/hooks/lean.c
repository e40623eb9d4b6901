#include "hooks/lean.h"

#include "hooks/fault_hint.h"
#include "hooks/stack_need.h"
#include "hooks/stacks.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static struct {
    PFN_cuDevicePrimaryCtxRetain_v7000 retain;
    PFN_cuCtxSetLimit_v3010 set_limit;
    PFN_cuLibraryLoadData_v12000 load_data;
    PFN_cuLibraryLoadFromFile_v12000 load_file;
    PFN_cuGetErrorString_v6000 explain;
} real;

void lean_note_created(CUcontext context) {
    lock_stacks();
    trim_stack(context, real.set_limit);
    unlock_stacks();
}

void lean_note_ending(CUcontext context) {
    lock_stacks();
    forget_stack(context);
    unlock_stacks();
}

static Status restore_for(const char *reason) {
    if (!reason)
        return CUDA_SUCCESS;
    lock_stacks();
    const Status status = restore_stacks(reason, real.set_limit);
    unlock_stacks();
    return status;
}

Status lean_admit_code(const void *code) {
    return restore_for(reason_for_stack(code));
}

Status lean_admit_file(const char *path) {
    return restore_for(path);
}

/* A context that somebody else started may have a limit of theirs, and code that we have not seen.
 */
static CUresult retain(CUcontext *context, CUdevice device) {
    unsigned flags = 0;
    int was_active = 1;
    lock_stacks();
    driver.cuDevicePrimaryCtxGetState(device, &flags, &was_active);
    const CUresult result = real.retain(context, device);
    if (result == CUDA_SUCCESS && !was_active)
        trim_stack(*context, real.set_limit);
    unlock_stacks();
    return result;
}

static CUresult set_limit(CUlimit limit, size_t value) {
    CUcontext context = NULL;
    lock_stacks();
    const CUresult result = real.set_limit(limit, value);
    if (result == CUDA_SUCCESS && limit == CU_LIMIT_STACK_SIZE &&
        driver.cuCtxGetCurrent(&context) == CUDA_SUCCESS)
        forget_stack(context);
    unlock_stacks();
    return result;
}

static CUresult load_data(CUlibrary *library, const void *code, CUjit_option *jit_options,
                          void **jit_values, unsigned jit_count, CUlibraryOption *options,
                          void **values, unsigned count) {
    TRY(lean_admit_code(code));
    return real.load_data(library, code, jit_options, jit_values, jit_count, options, values,
                          count);
}

static CUresult load_file(CUlibrary *library, const char *path, CUjit_option *jit_options,
                          void **jit_values, unsigned jit_count, CUlibraryOption *options,
                          void **values, unsigned count) {
    TRY(lean_admit_file(path));
    return real.load_file(library, path, jit_options, jit_values, jit_count, options, values,
                          count);
}

/* The driver's wording stays at the start, since programs match on it. */
static CUresult explain(CUresult error, const char **text) {
    static _Atomic(char *) kept[CUDA_ERROR_LAUNCH_FAILED - CUDA_ERROR_ILLEGAL_ADDRESS + 1];
    TRY(real.explain(error, text));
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

#define WRAP(entry, wrapper) (real.wrapper = driver.entry, driver.entry = (wrapper))

void lean_wrap_driver(void) {
    WRAP(cuDevicePrimaryCtxRetain, retain);
    WRAP(cuCtxSetLimit, set_limit);
    WRAP(cuLibraryLoadData, load_data);
    WRAP(cuLibraryLoadFromFile, load_file);
    WRAP(cuGetErrorString, explain);
}
