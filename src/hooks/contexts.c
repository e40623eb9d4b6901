/* The beginning and the end of a context, which concern every feature. */
#include "driver/streams.h"
#include "hooks/accounts.h"
#include "hooks/hook.h"
#include "hooks/limit_graphs.h"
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

/* `ended` is NULL if no context is known to have ended. */
static CUresult after_ending(CUresult result, CUcontext ended) {
    if (result == CUDA_SUCCESS && ended && has_memory_limit()) {
        close_account_of(ended);
        withdraw_promises_of(ended);
    }
    collect_pinned_allocations();
    return result;
}

HOOK(cuCtxDestroy_v2, CUcontext context) {
    before_ending(context, true);
    return after_ending(NEXT(cuCtxDestroy_v2)(context), context);
}

HOOK(cuCtxDetach, CUcontext context) {
    before_ending(context, false);
    return after_ending(NEXT(cuCtxDetach)(context), context);
}

static CUresult end_primary(Type_cuDevicePrimaryCtxReset *end, CUdevice device, bool surely) {
    leave_staging(NULL, device, surely);
    CUcontext primary = has_memory_limit() ? active_primary_context(device) : NULL;
    const CUresult result = end(device);
    return after_ending(result,
                        primary && !surely && active_primary_context(device) ? NULL : primary);
}

HOOK(cuDevicePrimaryCtxRelease_v2, CUdevice device) {
    return end_primary(NEXT(cuDevicePrimaryCtxRelease_v2), device, false);
}

/* NVIDIA's runtimes ask for this form. */
HOOK(cuDevicePrimaryCtxReset, CUdevice device) {
    return end_primary(NEXT(cuDevicePrimaryCtxReset), device, true);
}

HOOK(cuDevicePrimaryCtxReset_v2, CUdevice device) {
    return end_primary(NEXT(cuDevicePrimaryCtxReset_v2), device, true);
}
