#include "transfer/cpu_budget.h"

#include "transfer/cpu_quota.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum {
    MOST_CPUS = 8192
};

static pthread_once_t quota_once = PTHREAD_ONCE_INIT;
static CpuQuota quota = {.file = -1};

/* Opening and reading are cancellation points, which a copy is not. */
static void read_quota(void) {
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    quota = find_cpu_quota("");
    pthread_setcancelstate(cancel_state, NULL);
}

int usable_cpus(void) {
    cpu_set_t mask[MOST_CPUS / CPU_SETSIZE];
    pthread_once(&quota_once, read_quota);
    if (sched_getaffinity(0, sizeof mask, mask) != 0)
        return 1;
    const int allowed = CPU_COUNT_S(sizeof mask, mask);
    const long share = claim_share_of(quota);
    return allowed < share ? allowed : (int)share;
}

void cpu_budget_close(void) {
    const int file = quota.file;
    quota.file = -1;
    if (file >= 0)
        close(file);
}
