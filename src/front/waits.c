#include "front/waits.h"

#include "driver/streams.h"
#include "front/front.h"
#include "front/overrides.h"
#include "hooks/sleeping.h"
#include "runtime/waits.h"

/* Returns the device whose primary context is current, or -1. */
static int device_of_primary(void) {
    CUcontext current = NULL;
    int device = 0;
    return driver.cuCtxGetCurrent(&current) == 0 && driver.cuCtxGetDevice(&device) == 0 &&
                   current == active_primary_context(device)
               ? device
               : -1;
}

/* The front does not see every way of making a context current or of setting its flags, so it
   checks at each chance. */
void apply_wait_setting(void) {
    unsigned flags = 0;
    if (front_makes_waits_sleep() && driver.cuCtxGetFlags(&flags) == CUDA_SUCCESS &&
        (flags & CU_CTX_SCHED_MASK) == CU_CTX_SCHED_AUTO)
        make_context_sleep(device_of_primary());
}

CUresult then_apply_wait_setting(CUresult result) {
    if (result == CUDA_SUCCESS)
        apply_wait_setting();
    return result;
}

static bool sleeps_by_setting(void) {
    return front_makes_waits_sleep() && setting_makes_context_sleep();
}

OVERRIDE(cuCtxSetCurrent, CUcontext context) {
    return then_apply_wait_setting(REAL(cuCtxSetCurrent)(context));
}

OVERRIDE(cuCtxPushCurrent_v2, CUcontext context) {
    return then_apply_wait_setting(REAL(cuCtxPushCurrent_v2)(context));
}

OVERRIDE(cuCtxSetFlags, unsigned flags) {
    const CUresult result = REAL(cuCtxSetFlags)(flags);
    if (result == CUDA_SUCCESS && front_makes_waits_sleep())
        forget_sleeping_flag();
    return then_apply_wait_setting(result);
}

OVERRIDE(cuCtxGetFlags, unsigned *flags) {
    const CUresult result = REAL(cuCtxGetFlags)(flags);
    if (result == CUDA_SUCCESS && sleeps_by_setting())
        *flags &= ~CU_CTX_SCHED_MASK;
    return result;
}

/* A wait for an event follows the event's flags, and not the context's. */
OVERRIDE(cuEventCreate, CUevent *event, unsigned flags) {
    apply_wait_setting();
    return REAL(cuEventCreate)(event, sleeps_by_setting() ? flags | CU_EVENT_BLOCKING_SYNC : flags);
}

#define WAIT(symbol, counted_wait, arguments, ...)                                            \
    OVERRIDE(symbol, __VA_ARGS__) {                                                           \
        apply_wait_setting();                                                                 \
        return front_makes_waits_sleep() ? (CUresult)(counted_wait) : REAL(symbol) arguments; \
    }

WAIT(cuCtxSynchronize, wait_for_context(), (), void)
WAIT(cuEventSynchronize, wait_for_event(event), (event), CUevent event)
WAIT(cuStreamSynchronize, wait_for_stream(stream), (stream), CUstream stream)
WAIT(cuStreamSynchronize_ptsz, wait_for_stream(per_thread(stream)), (stream), CUstream stream)
