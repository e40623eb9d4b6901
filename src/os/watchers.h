/* Detects tools that observe the process's driver calls. */
#ifndef OS_WATCHERS_H
#define OS_WATCHERS_H

#include <stdbool.h>

bool under_compute_sanitizer(void);
bool under_ncu(void);
/* True under compute-sanitizer or a debugger, or if the driver writes a log file. */
bool driver_errors_are_watched(void);

#endif
