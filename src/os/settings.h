/* The CUDART_LITE_* variables. One that cannot be read gives a line on stderr, and its default. */
#ifndef OS_SETTINGS_H
#define OS_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    SETTING_UNSET = -1,
    MAX_COPY_THREADS = 64
};

typedef enum {
    WAIT_SPIN,
    WAIT_PARK,
    WAIT_BLOCK
} WaitManner;

typedef enum {
    LOG_OFF,
    LOG_ERROR,
    LOG_INFO,
    LOG_TRACE
} LogLevel;

typedef struct {
    WaitManner wait;
    size_t malloc_cache; /* in bytes; 0 is off */
} Settings;

/* Filled when the runtime starts. */
extern Settings settings;
void read_settings(void);

LogLevel log_setting(void);
/* By compute-sanitizer, a debugger, or the driver's log file. */
bool driver_errors_are_watched(void);

/* CUDART_LITE_COPY_THREADS, which a program may set as late as its first large pageable copy. */
int copy_threads_setting(void);
/* The same as it stood at this function's first call, which leaves the other free to differ. */
int early_copy_threads_setting(void);

#endif
