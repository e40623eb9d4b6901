#include "observe/log.h"

#include "observe/counters.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

atomic_bool calls_are_wrapped = true;

static _Atomic LogLevel chosen_level;
static char folder[PATH_MAX]; /* where the program stood, since it may move */
static char file_pattern[PATH_MAX];
static pid_t first_process;

static void read_log_settings(void) {
    const char *pattern = secure_getenv("CUDART_LITE_LOG_FILE");
    if (pattern)
        snprintf(file_pattern, sizeof file_pattern, "%s", pattern);
    if (pattern && *pattern != '/' && !getcwd(folder, sizeof folder))
        *folder = '\0';
    first_process = getpid();
    chosen_level = log_setting();
    calls_are_wrapped = chosen_level != LOG_OFF;
}

bool logs(LogLevel level) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_log_settings);
    return chosen_level >= level;
}

/* Opened for each line: a descriptor that we kept could be closed by the program and given to one
   of its own files, and a forked child has another %p. */
static int open_file(void) {
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s%s", folder, *folder ? "/" : "");
    for (const char *at = file_pattern; *at && length < PATH_MAX; at++) {
        const size_t room = sizeof path - (size_t)length;
        const bool is_process = at[0] == '%' && at[1] == 'p';
        length += is_process ? snprintf(path + length, room, "%d", (int)getpid())
                             : snprintf(path + length, room, "%c", *at);
        at += is_process;
    }
    if (!*file_pattern || length >= PATH_MAX)
        return -1;
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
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
    const int file = open_file();
    while (write(file < 0 ? STDERR_FILENO : file, line, length + 1) < 0 && errno == EINTR)
        continue;
    if (file >= 0)
        close(file);
    errno = saved_errno;
}

/* A forked child's counters are its parent's. */
void log_totals(void) {
    if (chosen_level < LOG_INFO || getpid() != first_process)
        return;
    log_line("staged %llu bytes in %llu copies", counter_value(RING_BYTES),
             counter_value(RING_COPIES));
    for (Counter counter = RING_BYTES + 1; counter < COUNTER_COUNT; counter++)
        if (counter_value(counter))
            log_line("%s = %llu: %s", counter_name(counter), counter_value(counter),
                     counter_meaning(counter));
}
