#ifndef TRANSFER_CPU_BUDGET_H
#define TRANSFER_CPU_BUDGET_H

/* The CPUs that threads started by this one can keep busy: at least 1. */
int usable_cpus(void);
/* Closes the quota's file. */
void cpu_budget_close(void);

#endif
