/* cudart-lite env and path: print the variables that `run` would set, and the library's folder. */
#include "cli/installation.h"
#include "cli/options.h"
#include "cli/peers/denial.h"
#include "cli/process.h"
#include "cli/run/launch.h"
#include "cli/status.h"
#include "os/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    VARIABLE_COUNT = 5,
    LOADER_VARIABLES = 3
};
static const char *const VARIABLES[VARIABLE_COUNT] = {
    "LD_PRELOAD", "LD_LIBRARY_PATH", "ASAN_OPTIONS", PEER_VARIABLE, MEMORY_LIMIT_VARIABLE};

static const char *replace(const char *text, char character, const char *with) {
    const List parts = split(text, character);
    text = parts.items[0];
    for (size_t i = 1; i < parts.count; i++)
        text = format("%s%s%s", text, with, parts.items[i]);
    return text;
}

static void print_variable(EnvFormat form, const char *name, const char *value) {
    if (form == FOR_SHELL)
        printf("export %s='%s'\n", name, replace(value, '\'', "'\\''"));
    else if (form == FOR_SYSTEMD)
        printf("Environment=\"%s=%s\"\n", name,
               replace(replace(replace(value, '\\', "\\\\"), '"', "\\\""), '%', "%%"));
    else
        printf("%s=%s\n", name, value);
}

static int refuse(int status, const char *subject, const char *complaint) {
    fprintf(stderr, "cudart-lite: %s %s\n", subject, complaint);
    return status;
}

int print_variables(const Options *options) {
    const char *name = options->operands[0];
    const char *program = name ? find_program(name) : NULL;
    const char *after[VARIABLE_COUNT];
    if (name && !program)
        return refuse(STATUS_BAD_INPUT, name, "is not a program");
    if (!take_memory_limit(options->memory))
        return STATUS_BAD_INPUT;
    const Launch launch = prepare_launch(program, options->major);
    if (launch.reason && !name && !options->major)
        return refuse(STATUS_BAD_INPUT, "env", "needs --cuda 12|13, or a program to examine");
    if (launch.reason)
        return refuse(STATUS_UNHEALTHY, name ? name : "env", launch.reason);
    if (name && !limit_reaches(&launch, name))
        return STATUS_UNHEALTHY;
    deny_broken_pairs(&launch, false);
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        after[i] = getenv(VARIABLES[i]);
        if (after[i] && options->format != FOR_SHELL && strpbrk(after[i], "\r\n"))
            return refuse(STATUS_UNHEALTHY, VARIABLES[i], "would hold a line break");
    }
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        if (after[i])
            print_variable(options->format, VARIABLES[i], after[i]);
        else if (launch.disabled && i < LOADER_VARIABLES && options->format == FOR_SHELL)
            printf("unset %s\n", VARIABLES[i]);
    }
    return STATUS_HEALTHY;
}

int print_path(const Options *options) {
    const int major = options->major ? options->major : 13;
    const char *library = our_library(major);
    if (library)
        puts(folder_of(library));
    else
        fprintf(stderr, "cudart-lite: the library for CUDA %d is not installed\n", major);
    return library ? STATUS_HEALTHY : STATUS_UNHEALTHY;
}
