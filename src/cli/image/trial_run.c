#include "cli/image/trial_run.h"

#include "cli/image/workspace.h"
#include "preload/runtime_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The loader writes a log for each process. Returns that of the program's own. */
static const char *run_with_log(const Options *options, const char *stem) {
    int status = 0;
    const pid_t child = fork();
    if (child == 0) {
        setenv("LD_DEBUG", "files", 1);
        setenv("LD_DEBUG_OUTPUT", stem, 1);
        _exit(run(options));
    }
    const bool waited = child > 0 && waitpid(child, &status, 0) == child;
    stop_if_interrupted();
    if (!waited || status != 0)
        give_up(format("nothing was written, because the run of %s failed", options->operands[0]));
    return format("%s.%d", stem, (int)child);
}

/* Returns what lies between `start` and `end` in the line's message, or NULL. */
static const char *between(const char *line, const char *start, const char *end) {
    const char *message = strchr(line, '\t');
    const char *text =
        message && starts_with(message + 1, start) ? message + 1 + strlen(start) : NULL;
    const char *after = text ? strstr(text, end) : NULL;
    return after && after > text ? format("%.*s", (int)(after - text), text) : NULL;
}

Libraries libraries_of_run(const Options *options, const char *workspace) {
    FILE *log = fopen(run_with_log(options, format("%s/loader", workspace)), "re");
    if (!log)
        give_up(format("the loader kept no log of %s; is it set-uid?", options->operands[0]));
    Libraries loaded = {0};
    List asked_by_path = {0};
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, log) > 0;) {
        const char *asked = between(line, "file=", " [0];  ");
        const char *path = between(line, "calling init: ", "\n");
        path = path ? path : between(line, "opening file=", " [0]; ");
        if (asked && strchr(asked, '/'))
            append(&asked_by_path, base_name(asked));
        if (path && !contains(&loaded.paths, path))
            append(&loaded.paths, path);
    }
    free(line);
    fclose(log);
    for (size_t i = 0; i < loaded.paths.count; i++) {
        const char *path = loaded.paths.items[i];
        append(&loaded.names, contains(&asked_by_path, base_name(path)) ? path : base_name(path));
    }
    return loaded;
}
