#ifndef OS_CPU_BUDGET_H
#define OS_CPU_BUDGET_H

#include <sched.h>

enum {
    MOST_CPUS = 8192
};

typedef struct {
    cpu_set_t sets[MOST_CPUS / CPU_SETSIZE];
} CpuMask;

/* The CPUs that this thread's work can keep busy: at least 1. It may open files. */
int usable_cpus(void);
/* Closes the quota's file. */
void cpu_budget_close(void);

#endif
