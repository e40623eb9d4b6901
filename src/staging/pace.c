#include "staging/pace.h"

#include "driver/driver.h"

#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    BRIEF_WAIT_NS = 30000,     /* always spin this long: a sleep would more than double the wait */
    SHORTEST_SLEEP_NS = 10000, /* the kernel adds its timer slack, normally 50 us */
    LONGEST_SLEEP_NS = 500000,
    WAITED_PER_SLEEP = 8
};

Pace pace_of_context(void) {
    unsigned flags = 0;
    bare.cuCtxGetFlags(&flags);
    const unsigned schedule = flags & CU_CTX_SCHED_MASK;
    return schedule == CU_CTX_SCHED_BLOCKING_SYNC ? PACE_SLEEP
           : schedule == CU_CTX_SCHED_YIELD       ? PACE_YIELD
                                                  : PACE_SPIN;
}

static void cpu_relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Sleeps for a fraction of the time waited so far, which bounds the added latency. Uses a raw
   system call because glibc's wrapper is a cancellation point. */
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
