#include "process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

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

static _Noreturn void become(const char *const arguments[], const char *setting, int output) {
    /* Moves the pipe above descriptor 2 first: it may have reused a closed standard descriptor. */
    const int kept = fcntl(output, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int nothing = open("/dev/null", O_RDWR);
    if (kept < 0 || nothing < 0)
        _exit(EXIT_FAILURE);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDERR_FILENO);
    dup2(kept, STDOUT_FILENO);
    if (!setting || putenv((char *)setting) == 0)
        execv(arguments[0], (char *const *)arguments);
    _exit(EXIT_FAILURE);
}

List output_of(const char *const arguments[], const char *setting, char separator) {
    List parts = {0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return parts;
    const pid_t child = fork();
    if (child == 0)
        become(arguments, setting, ends[1]);
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "r");
    char *part = NULL;
    size_t room = 0;
    for (ssize_t length = 0; stream && (length = getdelim(&part, &room, separator, stream)) > 0;)
        append(&parts, format("%.*s", (int)length - (part[length - 1] == separator), part));
    free(part);
    if (stream)
        fclose(stream);
    if (child > 0)
        waitpid(child, NULL, 0);
    return parts;
}
