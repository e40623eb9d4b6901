#include "cli/image/workspace.h"

#include "cli/process.h"
#include "cli/quoting.h"
#include "cli/status.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *workspace;
static volatile sig_atomic_t interrupted;

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_workspace(void) {
    nftw(workspace, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

static void note_signal(int number) {
    interrupted = number;
}

const char *open_workspace(const char *output) {
    static const int ENDINGS[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < sizeof ENDINGS / sizeof *ENDINGS; i++)
        if (signal(ENDINGS[i], note_signal) == SIG_IGN)
            signal(ENDINGS[i], SIG_IGN);
    const char *made = mkdtemp(format("%s.XXXXXX", output));
    workspace = made ? realpath(made, NULL) : NULL;
    if (!workspace)
        give_up_on("write", output);
    atexit(remove_workspace);
    return workspace;
}

void show_progress(const char *step) {
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "%-40s\r", step);
}

void give_up(const char *message) {
    show_progress("");
    fprintf(stderr, "cudart-lite: %s\n", printable(message));
    exit(STATUS_UNHEALTHY);
}

void give_up_on(const char *doing, const char *path) {
    give_up(format("cannot %s %s: %s", doing, path, strerror(errno)));
}

void stop_if_interrupted(void) {
    if (interrupted)
        give_up(format("nothing was written: %s", strsignal(interrupted)));
}

void run_tool(const char *const arguments[]) {
    const bool worked = succeeds(arguments);
    stop_if_interrupted();
    if (!worked)
        give_up(format("nothing was written, because %s %s", arguments[0],
                       find_program(arguments[0]) ? "failed" : "is not installed"));
}

const char *write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "we");
    const bool written = file && fputs(text, file) >= 0;
    if (!file || fclose(file) != 0 || !written)
        give_up_on("write", "the image");
    return path;
}
