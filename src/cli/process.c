#include "cli/process.h"

#include "os/first_line.h"

#include <elf.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LARGEST_PIPE = 1 << 20,
    EXIT_CHECK_MS = 10
};

static bool is_program(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

const char *find_program(const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    const char *path = getenv("PATH");
    const List folders = split(path ? path : "/bin:/usr/bin", ':');
    for (size_t i = 0; i < folders.count; i++) {
        const char *found = format("%s/%s", *folders.items[i] ? folders.items[i] : ".", name);
        if (is_program(found))
            return found;
    }
    return NULL;
}

bool is_same_file(const char *path, const struct stat *file) {
    struct stat facts;
    return stat(path, &facts) == 0 && facts.st_dev == file->st_dev && facts.st_ino == file->st_ino;
}

bool begins_with(const char *path, const char *text) {
    char start[16] = "";
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool is_read = file >= 0 && read(file, start, sizeof start - 1) > 0;
    if (file >= 0)
        close(file);
    return is_read && starts_with(start, text);
}

const char *first_line_of(const char *path) {
    char line[256];
    return read_first_line(path, line, sizeof line) ? format("%.*s", (int)strcspn(line, "\n"), line)
                                                    : NULL;
}

bool holds_code(const char *path) {
    return begins_with(path, ELFMAG) || begins_with(path, "#!");
}

static _Noreturn void become(const char *const arguments[], const char *const settings[],
                             int output) {
    /* Moves the pipe above descriptor 2 first: it may have reused a closed standard descriptor. */
    const int kept = fcntl(output, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int nothing = open("/dev/null", O_RDWR);
    if (kept < 0 || nothing < 0)
        _exit(EXIT_FAILURE);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDERR_FILENO);
    dup2(kept, STDOUT_FILENO);
    for (; *settings; settings++)
        if (putenv((char *)*settings) != 0)
            _exit(EXIT_FAILURE);
    execv(arguments[0], (char *const *)arguments);
    _exit(EXIT_FAILURE);
}

/* Stops when the child ends, because a process that it left running may keep the pipe open. */
static void read_until_exit(int pipe_end, pid_t child, FILE *to) {
    static char block[LARGEST_PIPE];
    for (bool ended = false; !ended;) {
        ended = waitpid(child, NULL, WNOHANG) != 0;
        if (poll(&(struct pollfd){pipe_end, POLLIN, 0}, 1, ended ? 0 : EXIT_CHECK_MS) <= 0)
            continue;
        const ssize_t length = read(pipe_end, block, sizeof block);
        if (length <= 0) {
            waitpid(child, NULL, 0);
            return;
        }
        fwrite(block, 1, (size_t)length, to);
    }
}

List output_of(const char *const arguments[], const char *const settings[], char separator) {
    List parts = {0};
    char *text = NULL;
    size_t size = 0;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return parts;
    const pid_t child = fork();
    if (child == 0)
        become(arguments, settings, ends[1]);
    close(ends[1]);
    FILE *stream = child > 0 ? open_memstream(&text, &size) : NULL;
    if (stream) {
        read_until_exit(ends[0], child, stream);
        fclose(stream);
    }
    close(ends[0]);
    for (size_t at = 0, length = 0; at < size; at += length + 1) {
        length = (size_t)(strchrnul(text + at, separator) - (text + at));
        append(&parts, format("%.*s", (int)length, text + at));
    }
    free(text);
    return parts;
}

/* The wait is counted in steps, so that a job that was suspended meanwhile has not timed out. */
bool becomes_readable(int descriptor, int seconds) {
    enum {
        STEP_MS = 250
    };
    for (int waited = 0; waited < seconds * 1000; waited += STEP_MS)
        if (poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, STEP_MS) > 0)
            return true;
    return false;
}

bool succeeds(const char *const arguments[]) {
    pid_t child = 0;
    int status = 0;
    return posix_spawnp(&child, arguments[0], NULL, NULL, (char *const *)arguments, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}
