#include "os/cpu_budget.h"

#include "os/cgroups.h"
#include "os/cpu_quota.h"
#include "os/headroom.h"

#include <pthread.h>

static pthread_once_t quota_once = PTHREAD_ONCE_INIT;
static CpuQuota quota = {.file = -1};

static void read_quota(void) {
    quota = find_cpu_quota("");
    if (quota.file >= 0 && !can_keep_descriptor(quota.file))
        cpu_budget_close();
}

int usable_cpus(void) {
    CpuMask mask;
    pthread_once(&quota_once, read_quota);
    if (sched_getaffinity(0, sizeof mask, mask.sets) != 0)
        return 1;
    const int allowed = CPU_COUNT_S(sizeof mask, mask.sets);
    const long share = claim_share_of(quota);
    return allowed < share ? allowed : share > 1 ? (int)share : 1;
}

void cpu_budget_close(void) {
    const int file = quota.file;
    quota.file = -1;
    close_if_open(file);
}
