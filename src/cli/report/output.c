#include "cli/report/output.h"

#include "cli/process.h"
#include "cli/quoting.h"
#include "os/process_pattern.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool complain_of(const Output *output, const char *reason) {
    fprintf(stderr, "cudart-lite: cannot write %s: %s\n", printable(output->path), reason);
    return false;
}

/* Returns a descriptor that the program will inherit for this plain file, or -1. */
static int inherited_descriptor(const char *path, bool for_writing) {
    struct stat file;
    int found = -1;
    DIR *folder = stat(path, &file) == 0 && S_ISREG(file.st_mode) ? opendir("/proc/self/fd") : NULL;
    for (const struct dirent *entry = NULL; folder && found < 0 && (entry = readdir(folder));) {
        const int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (is_same_file(format("/proc/self/fd/%s", entry->d_name), &file) &&
            !(fcntl(descriptor, F_GETFD) & FD_CLOEXEC) &&
            ((fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) == for_writing)
            found = descriptor;
    }
    if (folder)
        closedir(folder);
    return found;
}

static bool is_named_in(char *const *command, const struct stat *file) {
    while (*command && !is_same_file(*command, file))
        command++;
    return *command != NULL;
}

/* If the option's file name is forgotten, the program is taken for it. */
static bool may_replace(const Output *output, char *const *command) {
    struct stat file;
    if (!output->path || stat(output->path, &file) != 0 || !S_ISREG(file.st_mode) ||
        file.st_size == 0 || inherited_descriptor(output->path, true) >= 0)
        return true;
    if (is_named_in(command, &file) || inherited_descriptor(output->path, false) >= 0)
        return complain_of(output, "the program is given that file too");
    if (begins_with(output->path, "{\""))
        return true;
    if (holds_code(output->path) || access(output->path, X_OK) == 0)
        return complain_of(output,
                           "it is a program; the option takes a file name before the program");
    if (!find_program(command[0]))
        return complain_of(output, format("it holds no earlier report, and %s is no program",
                                          printable(command[0])));
    return true;
}

/* A file that is open already, such as a log on standard output, is continued and not emptied. */
static bool open_output(Output *output) {
    if (!output->path)
        return true;
    const int inherited = inherited_descriptor(output->path, true);
    output->file = inherited >= 0 ? fdopen(fcntl(inherited, F_DUPFD_CLOEXEC, 0), "w")
                                  : fopen(output->path, "ae");
    return output->file || complain_of(output, strerror(errno));
}

static bool is_to_be_emptied(const Output *output, struct stat *file) {
    return output->file && fstat(fileno(output->file), file) == 0 && S_ISREG(file->st_mode) &&
           inherited_descriptor(output->path, true) < 0;
}

static bool empty(const Output *output) {
    struct stat file;
    return !is_to_be_emptied(output, &file) || ftruncate(fileno(output->file), 0) == 0 ||
           complain_of(output, strerror(errno));
}

static bool expand_path(Output *output) {
    char path[PATH_MAX];
    if (!output->path)
        return true;
    if (!expand_process_pattern("", output->path, path))
        return complain_of(output, strerror(ENAMETOOLONG));
    output->path = format("%s", path);
    return true;
}

bool open_outputs(Output *json, Output *trace, char *const *command) {
    struct stat file;
    if (!expand_path(json) || !expand_path(trace) || !may_replace(json, command) ||
        !may_replace(trace, command) || !open_output(json) || !open_output(trace))
        return false;
    if (trace->path && json->path && is_to_be_emptied(json, &file) &&
        is_same_file(trace->path, &file))
        return complain_of(trace, "--json names that file too");
    return empty(json) && empty(trace);
}

void finish_output(const Output *output, const Findings *findings) {
    if (!output->file)
        return;
    output->write(output->file, findings);
    const bool failed = ferror(output->file);
    if (fclose(output->file) != 0 || failed)
        complain_of(output, strerror(errno));
}
