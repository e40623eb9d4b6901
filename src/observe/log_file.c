#include "observe/log_file.h"

#include "os/process_pattern.h"
#include "os/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PAUSE_US = 1000,
    /* A named pipe's reader gets about five seconds to appear. */
    MOST_TRIES = 5000
};

static struct {
    char folder[PATH_MAX]; /* the working directory at the start, since the program may leave it */
    char pattern[PATH_MAX + 1];
    bool is_per_process;
    /* The process that is opening the file. A mutex could stay locked in a forked child. */
    atomic_int opener;
    atomic_int process, descriptor;
    atomic_ullong device, inode;
    atomic_bool has_failed;
} file;

void log_file_init(void) {
    const char *pattern = log_file_setting();
    if (!pattern)
        return;
    snprintf(file.pattern, sizeof file.pattern, "%s", pattern);
    file.is_per_process = strstr(pattern, "%p") != NULL;
    if (*pattern != '/' && !getcwd(file.folder, sizeof file.folder))
        *file.folder = '\0';
}

static void report_failure(int error) {
    if (!atomic_exchange(&file.has_failed, true))
        dprintf(STDERR_FILENO,
                "cudart-lite: cannot write to CUDART_LITE_LOG_FILE: %s; logging here instead\n",
                error == ENXIO || error == EPIPE ? "nothing is reading it" : strerror(error));
}

static int open_path(void) {
    char path[PATH_MAX];
    const bool fits = expand_process_pattern(file.folder, file.pattern, path);
    errno = ENAMETOOLONG;
    /* A blocking open of a named pipe would wait for a reader for ever. */
    for (int tries = 0; fits && tries < MOST_TRIES; tries++) {
        const int opened =
            open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
        if (opened >= 0 || errno != ENXIO)
            return opened;
        struct stat facts;
        const bool is_pipe = stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode);
        usleep(PAUSE_US);
        errno = ENXIO;
        if (!is_pipe)
            break;
    }
    return -1;
}

/* The program may have closed our descriptor, and given its number to a file of its own. */
static bool is_open(int descriptor) {
    struct stat facts;
    return descriptor > STDERR_FILENO && fstat(descriptor, &facts) == 0 &&
           facts.st_dev == file.device && facts.st_ino == file.inode;
}

static bool needs_opening(void) {
    return !file.has_failed &&
           (!is_open(file.descriptor) || (file.is_per_process && file.process != getpid()));
}

static void open_file(void) {
    /* In a forked child, this is the parent's file. */
    if (is_open(file.descriptor))
        close(file.descriptor);
    const int opened = open_path();
    /* If the program has closed stdout, what it prints must not end up in the log. */
    const int descriptor = opened < 0 ? -1 : fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    struct stat facts;
    if (descriptor >= 0 && fcntl(descriptor, F_SETFL, O_APPEND) == 0 &&
        fstat(descriptor, &facts) == 0) {
        file.device = facts.st_dev;
        file.inode = facts.st_ino;
        file.descriptor = descriptor;
        file.process = getpid();
    } else {
        report_failure(errno);
    }
    if (opened >= 0)
        close(opened);
}

static void open_once(void) {
    const int process = getpid();
    while (atomic_exchange(&file.opener, process) == process)
        usleep(PAUSE_US);
    if (needs_opening())
        open_file();
    file.opener = 0;
}

/* A full disk or a signal can cut a write short. */
static bool write_all(int descriptor, const char *text, size_t length) {
    while (length > 0) {
        const ssize_t written = write(descriptor, text, length);
        if (written < 0 && errno != EINTR)
            return false;
        text += written > 0 ? written : 0;
        length -= written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* Returns false if a write has failed. */
static bool deliver(const char *line, size_t length) {
    if (*file.pattern && needs_opening())
        open_once();
    if (!*file.pattern || file.has_failed)
        return write_all(STDERR_FILENO, line, length);
    if (write_all(file.descriptor, line, length))
        return true;
    report_failure(errno);
    write_all(STDERR_FILENO, line, length);
    return false;
}

/* A closed pipe or a limit on file sizes raises a signal that would kill the program, so those
   signals are held back and discarded. */
void log_file_write(const char *line, size_t length) {
    sigset_t fatal;
    sigset_t blocked_before;
    int cancel_state = 0;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_sigmask(SIG_BLOCK, &fatal, &blocked_before);
    if (!deliver(line, length)) {
        /* One that the program had blocked may be pending for a reason of its own. */
        if (sigismember(&blocked_before, SIGPIPE))
            sigdelset(&fatal, SIGPIPE);
        while (sigtimedwait(&fatal, NULL, &(struct timespec){0}) > 0)
            continue;
    }
    pthread_sigmask(SIG_SETMASK, &blocked_before, NULL);
    pthread_setcancelstate(cancel_state, NULL);
}
