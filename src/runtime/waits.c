#include "runtime/waits.h"

#include "hooks/sleeping.h"
#include "observe/counters.h"
#include "os/settings.h"

bool setting_makes_context_sleep(void) {
    return settings.wait != WAIT_SPIN && sleeps_by_our_flag(NULL);
}

void reapply_wait_setting(int device) {
    if (settings.wait == WAIT_SPIN)
        return;
    forget_sleeping_flag();
    make_context_sleep(device);
}

/* Returns -1 if the wait is not to be counted. This is decided before the wait, because the stream
   may be destroyed during it. */
static long begin_wait(CUstream stream) {
    CUcontext context = NULL;
    if (settings.wait == WAIT_SPIN || (stream && driver.cuStreamGetCtx(stream, &context) != 0) ||
        !sleeps_by_our_flag(context))
        return -1;
    return sleeps_of_this_thread();
}

static Status end_wait(long sleeps_before, Status status) {
    if (sleeps_before >= 0 && status == 0 && sleeps_of_this_thread() > sleeps_before)
        counter_add(WAITS_PARKED, 1);
    return status;
}

Status wait_for_stream(CUstream stream) {
    const long sleeps = begin_wait(stream);
    return end_wait(sleeps, driver.cuStreamSynchronize(stream));
}

Status wait_for_event(CUevent event) {
    const long sleeps = begin_wait(NULL);
    return end_wait(sleeps, driver.cuEventSynchronize(event));
}

Status wait_for_context(void) {
    const long sleeps = begin_wait(NULL);
    return end_wait(sleeps, driver.cuCtxSynchronize());
}
