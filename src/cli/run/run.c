/* cudart-lite run: sets the environment up, and becomes the program. */
#include "cli/run/run.h"

#include "cli/peers/denial.h"
#include "cli/process.h"
#include "cli/status.h"
#include "os/settings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Launch set_up_to_run(const Options *options) {
    const char *name = options->operands[0];
    const char *program = find_program(name);
    if (!take_memory_limit(options->memory))
        exit(STATUS_NOT_RUN);
    const bool is_required = options->require || has_memory_limit();
    if (options->lean)
        setenv("CUDART_LITE_LEAN", "1", 1);
    const Launch launch = program ? prepare_launch(program, options->major) : (Launch){0};
    const char *outcome = launch.serves_children
                              ? ". Only its plug-ins and children will use cudart-lite."
                              : ". Running it without cudart-lite.";
    if (launch.reason)
        fprintf(stderr, "cudart-lite: %s %s%s\n", name, launch.reason, is_required ? "" : outcome);
    if (!limit_reaches(&launch, name))
        exit(STATUS_NOT_RUN);
    if (program && !(launch.reason && options->require))
        deny_broken_pairs(&launch, options->check_peers);
    return launch;
}

int become_program(char **arguments) {
    execvp(arguments[0], arguments);
    const int error = errno;
    fprintf(stderr, "cudart-lite: cannot run %s: %s\n", arguments[0], strerror(error));
    return error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE;
}

int run(const Options *options) {
    return set_up_to_run(options).reason && options->require ? STATUS_NOT_RUN
                                                             : become_program(options->operands);
}
