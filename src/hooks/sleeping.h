/* Makes the driver's waits sleep instead of spin, by setting CU_CTX_SCHED_BLOCKING_SYNC on contexts
   that the program left at CU_CTX_SCHED_AUTO. This covers every wait and adds no new ordering. */
#ifndef HOOKS_SLEEPING_H
#define HOOKS_SLEEPING_H

#include "driver/driver.h"

/* Acts on the current context. `primary_of` is its device if it is a primary context, else -1. */
void make_context_sleep(int primary_of);
/* Call it after the program has set the current context's flags itself. */
void forget_sleeping_flag(void);
/* True if the context has the blocking flag because we set it. NULL means the current context. */
bool sleeps_by_our_flag(CUcontext context);

/* Returns this thread's number of voluntary context switches. */
long sleeps_of_this_thread(void);

#endif
