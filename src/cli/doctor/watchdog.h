/* A driver can hang or crash in any call, so a child examines the machine while its parent watches.
 */
#ifndef DOCTOR_WATCHDOG_H
#define DOCTOR_WATCHDOG_H

#include "cli/fitness.h"

/* Returns no obstacle in the child, which goes on. The parent ends as the child does, unless that
   hangs or dies before end_watch. It then returns what happened. */
Obstacle begin_watch(void);
/* Gives the child a new time limit. */
void watch_device(int device);
void end_watch(void);

#endif
