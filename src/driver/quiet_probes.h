/* The quickest test for a current context is cuCtxGetId, which fails if there is none. A tool that
   reports every failing driver call would blame the program for that. */
#ifndef DRIVER_QUIET_PROBES_H
#define DRIVER_QUIET_PROBES_H

/* Makes such queries check for a context first. Call it once, straight after driver_load. */
void quieten_probes(void);

#endif
