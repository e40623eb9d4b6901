/* CUDART_LITE_LOG: what the library says, when asked to. */
#ifndef OBSERVE_LOG_H
#define OBSERVE_LOG_H

#include "os/settings.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Set while the log or the cache may need to see each call's result, so that one test serves a call
   without them. */
extern atomic_bool calls_are_wrapped __attribute__((visibility("hidden")));

/* Reads the variable if this is the first use. */
bool logs(LogLevel level);
/* Writes one line, whole, and leaves errno alone. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The outermost entry point that a thread is in, while calls are wrapped. */
typedef struct {
    const char *signature; /* its name, a space, and its parameters' names */
    const void *caller;
    long long start_ns;
    unsigned driver_log_position;
    bool knows_position;
    bool logged, repeated;
    int error_before; /* the thread's last error */
} LoggedCall;

extern _Thread_local LoggedCall logged_call;

typedef struct {
    char text[512];
} Place;

/* The file and offset of the call, and the function if that is exported. */
Place place_of_caller(void);
void log_context(int device, bool created);
void log_totals(void);

#endif
