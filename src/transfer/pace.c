#include "transfer/pace.h"

#include "core/settings.h"
#include "driver/driver.h"

#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    SHORTEST_SLEEP_NS = 10000, /* the kernel adds its timer slack, normally 50 us */
    LONGEST_SLEEP_NS = 1000000,
    WAITED_PER_SLEEP = 128
};

int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

Pace pace_of_context(void) {
    unsigned flags = 0;
    driver.cuCtxGetFlags(&flags);
    switch (flags & CU_CTX_SCHED_MASK) {
    case CU_CTX_SCHED_SPIN:
        return PACE_SPIN;
    case CU_CTX_SCHED_YIELD:
        return PACE_YIELD;
    case CU_CTX_SCHED_BLOCKING_SYNC:
        return PACE_SLEEP;
    default:
        return settings.wait == WAIT_SPIN ? PACE_SPIN : PACE_SLEEP;
    }
}

static void cpu_relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Sleeps for a small share of the time waited so far, which bounds the added delay. The wrapper
   would be a cancellation point. */
static void doze(int64_t waited_ns) {
    const int64_t share = SHORTEST_SLEEP_NS + waited_ns / WAITED_PER_SLEEP;
    const struct timespec pause = {0, share < LONGEST_SLEEP_NS ? share : LONGEST_SLEEP_NS};
    syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &pause, NULL);
}

void pause_after(int64_t waited_ns, Pace pace) {
    if (pace == PACE_SPIN || waited_ns < BRIEF_WAIT_NS)
        cpu_relax();
    else if (pace == PACE_YIELD)
        sched_yield();
    else
        doze(waited_ns);
}
