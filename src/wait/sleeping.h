/* Makes the driver's own waits sleep, by setting the blocking flag of a context whose program has
   left the choice open. Every wait is then covered, and none orders anything new. */
#ifndef WAIT_SLEEPING_H
#define WAIT_SLEEPING_H

#include "driver/driver.h"

/* Acts on the current context. `primary_of` is its device if it is a primary context, else -1. */
void make_context_sleep(int primary_of);
/* Call it after the program has set the current context's flags itself. */
void forget_sleeping_flag(void);
/* True if the context has the blocking flag, and has it from us. Null is the current context. */
bool sleeps_by_our_flag(CUcontext context);

/* How often this thread has slept so far. */
long sleeps_of_this_thread(void);

#endif
