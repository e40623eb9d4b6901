/* Threads that help with the ring's host jobs. They never call the driver. */
#ifndef TRANSFER_WORKERS_H
#define TRANSFER_WORKERS_H

#include <stdbool.h>

/* How many may work for this thread now, by the setting or else by the CPUs to spare. */
int workers_allowed(void);
/* Starts those that are missing. False if there is none at all. */
bool workers_start(int allowed);
/* Tells them that jobs are coming. They go back to sleep by themselves. */
void workers_wake(void);
/* For good. No copy may be in progress. */
void workers_stop(void);

#endif
