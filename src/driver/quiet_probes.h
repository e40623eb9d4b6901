/* We learn that a thread has no context by asking for its id, which is the quickest way. A tool
   that reports each failing driver call would blame that on the program. */
#ifndef DRIVER_QUIET_PROBES_H
#define DRIVER_QUIET_PROBES_H

/* Makes those questions look for a context first. Call it once, straight after driver_load. */
void quieten_probes(void);

#endif
