/* The log that CUDART_LITE_LOG turns on. */
#ifndef OBSERVE_LOG_H
#define OBSERVE_LOG_H

#include "os/settings.h"
#include "os/visibility.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Set if the log or the cache may need each call's result. Without them, a call tests only this. */
extern INTERNAL atomic_bool calls_are_wrapped;

/* Reads the variable if this is the first use. */
bool logs(LogLevel level);
/* Writes one line in one piece, and does not change errno. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Logs the counters, at level info. `stages` is false if a driver front makes the copies. */
void log_totals(bool stages);

#endif
