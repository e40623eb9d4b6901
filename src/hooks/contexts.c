/* The beginning and the end of a context, which concern every feature. */
#include "hooks/budget.h"
#include "hooks/hook.h"
#include "hooks/stacks.h"

static CUresult after_creating(CUresult result, const CUcontext *context) {
    if (result != CUDA_SUCCESS)
        return result;
    if (settings.lean) {
        lock_stacks();
        trim_stack(*context);
        unlock_stacks();
    }
    apply_wait_setting();
    return result;
}

HOOK(cuCtxCreate_v2, CUcontext *context, unsigned flags, CUdevice device) {
    return after_creating(NEXT(cuCtxCreate_v2)(context, flags, device), context);
}

HOOK(cuCtxCreate_v3, CUcontext *context, CUexecAffinityParam *affinities, int count, unsigned flags,
     CUdevice device) {
    return after_creating(NEXT(cuCtxCreate_v3)(context, affinities, count, flags, device), context);
}

HOOK(cuCtxCreate_v4, CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
     CUdevice device) {
    return after_creating(NEXT(cuCtxCreate_v4)(context, parameters, flags, device), context);
}

static void before_ending(CUcontext created, bool surely) {
    leave_staging(created, -1, surely);
    if (settings.lean) {
        lock_stacks();
        forget_stack(created);
        unlock_stacks();
    }
}

static CUresult after_ending(CUresult result) {
    collect_pinned_allocations();
    return result;
}

static CUresult after_destroying(CUresult result, CUcontext context) {
    if (result == CUDA_SUCCESS && has_memory_limit())
        close_account_of(context);
    return after_ending(result);
}

HOOK(cuCtxDestroy_v2, CUcontext context) {
    before_ending(context, true);
    return after_destroying(NEXT(cuCtxDestroy_v2)(context), context);
}

HOOK(cuCtxDetach, CUcontext context) {
    before_ending(context, false);
    return after_destroying(NEXT(cuCtxDetach)(context), context);
}

HOOK(cuDevicePrimaryCtxRelease_v2, CUdevice device) {
    leave_staging(NULL, device, false);
    return after_ending(NEXT(cuDevicePrimaryCtxRelease_v2)(device));
}

/* NVIDIA's runtimes ask for this form. */
HOOK(cuDevicePrimaryCtxReset, CUdevice device) {
    leave_staging(NULL, device, true);
    return after_ending(NEXT(cuDevicePrimaryCtxReset)(device));
}

HOOK(cuDevicePrimaryCtxReset_v2, CUdevice device) {
    leave_staging(NULL, device, true);
    return after_ending(NEXT(cuDevicePrimaryCtxReset_v2)(device));
}
