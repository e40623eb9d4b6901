/* Runs the program as a child, and answers for it until it ends. */
#ifndef REPORT_SUPERVISE_H
#define REPORT_SUPERVISE_H

#include "cli/report/findings.h"

/* The job's collector must be open. Returns false if no child could be made. Processes that the
   program left running are not waited for. `stuck_ns` may be 0. */
bool supervise(Job *job, int64_t stuck_ns);

#endif
