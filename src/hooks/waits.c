/* CUDART_LITE_WAIT: the program's own waits, and its view of the flags. */
#include "driver/ordering.h"
#include "driver/streams.h"
#include "hooks/hook.h"
#include "hooks/sleeping.h"
#include "observe/counters.h"

/* Returns the device if this context, which is current, is its primary one. Otherwise -1. */
static int device_of_primary(CUcontext current) {
    int device = 0;
    return bare.cuCtxGetDevice(&device) == 0 && current == active_primary_context(device) ? device
                                                                                          : -1;
}

static CUcontext current_context(void) {
    CUcontext current = NULL;
    return bare.cuCtxGetCurrent(&current) == CUDA_SUCCESS ? current : NULL;
}

/* We do not see every way of making a context current or of setting its flags, so this is done at
   each chance. */
void apply_wait_setting(void) {
    unsigned flags = 0;
    CUcontext current = settings.wait != WAIT_SPIN ? current_context() : NULL;
    if (current && bare.cuCtxGetFlags(&flags) == CUDA_SUCCESS &&
        (flags & CU_CTX_SCHED_MASK) == CU_CTX_SCHED_AUTO)
        make_context_sleep(device_of_primary(current));
}

static CUresult then_apply_setting(CUresult result) {
    if (result == CUDA_SUCCESS)
        apply_wait_setting();
    return result;
}

/* NULL means the current context. */
static bool sleeps_by_setting(CUcontext context) {
    return settings.wait != WAIT_SPIN && sleeps_by_our_flag(context);
}

HOOK(cuCtxSetCurrent, CUcontext context) {
    return then_apply_setting(NEXT(cuCtxSetCurrent)(context));
}

HOOK(cuCtxPushCurrent_v2, CUcontext context) {
    return then_apply_setting(NEXT(cuCtxPushCurrent_v2)(context));
}

HOOK(cuCtxSetFlags, unsigned flags) {
    const CUresult result = NEXT(cuCtxSetFlags)(flags);
    if (result == CUDA_SUCCESS && settings.wait != WAIT_SPIN)
        forget_sleeping_flag();
    return then_apply_setting(result);
}

HOOK(cuDevicePrimaryCtxSetFlags_v2, CUdevice device, unsigned flags) {
    const CUresult result = NEXT(cuDevicePrimaryCtxSetFlags_v2)(device, flags);
    CUcontext current =
        result == CUDA_SUCCESS && settings.wait != WAIT_SPIN ? current_context() : NULL;
    if (current && device_of_primary(current) == device)
        forget_sleeping_flag();
    return then_apply_setting(result);
}

HOOK(cuCtxGetFlags, unsigned *flags) {
    const CUresult result = NEXT(cuCtxGetFlags)(flags);
    if (result == CUDA_SUCCESS && sleeps_by_setting(NULL))
        *flags &= ~CU_CTX_SCHED_MASK;
    return result;
}

/* A wait for an event follows the event's flags, and not the context's. */
HOOK(cuEventCreate, CUevent *event, unsigned flags) {
    apply_wait_setting();
    return NEXT(cuEventCreate)(event,
                               sleeps_by_setting(NULL) ? flags | CU_EVENT_BLOCKING_SYNC : flags);
}

/* Returns -1 if the wait is not to be counted. This is decided before the wait, because the stream
   may be destroyed during it. */
static long begin_wait(CUstream stream) {
    CUcontext context = NULL;
    apply_wait_setting();
    if ((stream && bare.cuStreamGetCtx(stream, &context) != 0) || !sleeps_by_setting(context))
        return -1;
    return sleeps_of_this_thread();
}

static CUresult end_wait(long sleeps_before, CUresult result) {
    if (sleeps_before >= 0 && result == CUDA_SUCCESS && sleeps_of_this_thread() > sleeps_before)
        counter_add(WAITS_PARKED, 1);
    return result;
}

HOOK(cuStreamSynchronize, CUstream stream) {
    const long sleeps = begin_wait(stream);
    return end_wait(sleeps, NEXT(cuStreamSynchronize)(stream));
}

HOOK(cuStreamSynchronize_ptsz, CUstream stream) {
    const long sleeps = begin_wait(per_thread(stream));
    return end_wait(sleeps, NEXT(cuStreamSynchronize_ptsz)(stream));
}

HOOK(cuEventSynchronize, CUevent event) {
    const long sleeps = begin_wait(NULL);
    return end_wait(sleeps, NEXT(cuEventSynchronize)(event));
}

HOOK(cuCtxSynchronize, void) {
    const long sleeps = begin_wait(NULL);
    return end_wait(sleeps, NEXT(cuCtxSynchronize)());
}
