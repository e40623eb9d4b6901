#ifndef OS_CPU_BUDGET_H
#define OS_CPU_BUDGET_H

#include <sched.h>

enum {
    MOST_CPUS = 8192
};

typedef struct {
    cpu_set_t sets[MOST_CPUS / CPU_SETSIZE];
} CpuMask;

/* Returns how many CPUs this thread's affinity and cgroup quota allow, at least 1. May open
   files. */
int usable_cpus(void);
/* Closes the cgroup quota file that usable_cpus keeps open. */
void cpu_budget_close(void);

#endif
