#include "observe/log.h"

#include "observe/counters.h"
#include "observe/log_file.h"
#include "observe/report_variable.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

atomic_bool calls_are_wrapped = true;

static _Atomic LogLevel chosen_level;
static pid_t first_process;

static void read_log_settings(void) {
    log_file_init();
    first_process = getpid();
    chosen_level = log_setting();
    calls_are_wrapped = chosen_level != LOG_OFF || secure_getenv(REPORT_VARIABLE);
}

bool logs(LogLevel level) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_log_settings);
    return chosen_level >= level;
}

void log_line(const char *format, ...) {
    const int saved_errno = errno;
    char line[2048];
    va_list arguments;
    const int start =
        snprintf(line, sizeof line, "cudart-lite[%d:%ld] ", (int)getpid(), syscall(SYS_gettid));
    va_start(arguments, format);
    vsnprintf(line + start, sizeof line - (size_t)start, format, arguments);
    va_end(arguments);
    const size_t length = strlen(line);
    line[length] = '\n';
    log_file_write(line, length + 1);
    errno = saved_errno;
}

/* A forked child logs none, because its counters are copies of its parent's. */
void log_totals(bool stages) {
    if (chosen_level < LOG_INFO || getpid() != first_process)
        return;
    if (stages)
        log_line("staged %llu bytes in %llu copies", counter_value(RING_BYTES),
                 counter_value(RING_COPIES));
    for (Counter counter = RING_BYTES + 1; counter < COUNTER_COUNT; counter++)
        if (counter_value(counter))
            log_line("%s = %llu: %s", counter_name(counter), counter_value(counter),
                     counter_meaning(counter));
}
