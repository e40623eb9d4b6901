/* CUDART_LITE_LOG: what the library says, when asked to. */
#ifndef OBSERVE_LOG_H
#define OBSERVE_LOG_H

#include "os/settings.h"
#include "os/visibility.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Set while the log or the cache may need to see each call's result, so that one test serves a call
   without them. */
extern INTERNAL atomic_bool calls_are_wrapped;

/* Reads the variable if this is the first use. */
bool logs(LogLevel level);
/* Writes one line, whole, and leaves errno alone. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Logs the counters, at level info. */
void log_totals(void);

#endif
