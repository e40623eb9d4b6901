#include "transfer/cpu_budget.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_CPUS = 8192
};

static pthread_once_t quota_once = PTHREAD_ONCE_INIT;
static long quota_cpus = LONG_MAX;

/* A container sees its own limit here, as "quota period", or "max period" for none. */
static void read_quota(void) {
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "rce");
    if (!file)
        return;
    if (fgets(line, sizeof line, file)) {
        char *rest = NULL;
        const long quota = strtol(line, &rest, 10);
        const long period = strtol(rest, NULL, 10);
        if (quota > 0 && period > 0)
            quota_cpus = quota > period ? quota / period : 1;
    }
    fclose(file);
}

int usable_cpus(void) {
    cpu_set_t mask[MOST_CPUS / CPU_SETSIZE];
    pthread_once(&quota_once, read_quota);
    if (sched_getaffinity(0, sizeof mask, mask) != 0)
        return 1;
    const int allowed = CPU_COUNT_S(sizeof mask, mask);
    return allowed < quota_cpus ? allowed : (int)quota_cpus;
}
