#include "process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* glibc 2.17 does not have it. */
#ifndef MFD_CLOEXEC
#define MFD_CLOEXEC 1U
#endif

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

static _Noreturn void become(const char *const arguments[], const char *const settings[],
                             int output) {
    /* Moves the file above descriptor 2 first: it may have reused a closed standard descriptor. */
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

/* The output goes to a file in memory. A pipe would stay open for as long as any process that the
   program left running. */
List output_of(const char *const arguments[], const char *const settings[], char separator) {
    List parts = {0};
    const int output = (int)syscall(SYS_memfd_create, "output", MFD_CLOEXEC);
    FILE *stream = output < 0 ? NULL : fdopen(output, "r");
    if (!stream)
        return parts;
    const pid_t child = fork();
    if (child == 0)
        become(arguments, settings, output);
    if (child > 0)
        waitpid(child, NULL, 0);
    char *part = NULL;
    size_t room = 0;
    lseek(output, 0, SEEK_SET);
    for (ssize_t length = 0; (length = getdelim(&part, &room, separator, stream)) > 0;)
        append(&parts, format("%.*s", (int)length - (part[length - 1] == separator), part));
    free(part);
    fclose(stream);
    return parts;
}
