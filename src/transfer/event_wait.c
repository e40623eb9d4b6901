#include "transfer/event_wait.h"

#include "transfer/spin.h"

#include <sched.h>

enum {
    SPIN_NS = 50000,
    LONGEST_SLEEP_NS = 1000000,
    WAITED_PER_SLEEP = 32
};

/* Sleeps for a small share of the time waited so far, which bounds the added delay. */
static void doze(int64_t waited_ns) {
    const int64_t share = waited_ns / WAITED_PER_SLEEP;
    const struct timespec pause = {0, share < LONGEST_SLEEP_NS ? share : LONGEST_SLEEP_NS};
    nanosleep(&pause, NULL);
}

/* Polls, because a synchronise would make memory pools release memory, and a copy does not. */
static Status poll_event(CUevent event) {
    unsigned flags = 0;
    TRY(driver.cuCtxGetFlags(&flags));
    const int64_t start = now_ns();
    for (;;) {
        const Status status = driver.cuEventQuery(event);
        if (status != CUDA_ERROR_NOT_READY)
            return status;
        const int64_t waited = now_ns() - start;
        if (waited < SPIN_NS)
            cpu_relax();
        else if (flags & CU_CTX_SCHED_BLOCKING_SYNC)
            doze(waited);
        else
            sched_yield();
    }
}

Status wait_for_earlier_work(CUstream stream) {
    CUevent event = NULL;
    TRY(driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    Status status = driver.cuEventRecord(event, stream);
    if (status == 0)
        status = poll_event(event);
    driver.cuEventDestroy(event);
    return status;
}
