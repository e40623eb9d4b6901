/* The command line, and the subcommands. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/text.h"

#include <stdint.h>

typedef enum {
    FOR_SHELL,
    FOR_SYSTEMD,
    FOR_CONTAINER
} EnvFormat;

typedef struct {
    int major; /* 0 unless given */
    bool help, version, require, json, peers, check_peers, lean, from_run;
    EnvFormat format;
    const char *json_file, *trace_file;
    int64_t stuck_ns; /* 0 unless given */
    const char *memory;
    const char *output, *root, *tag;
    List extra_files, variables;
    char **operands; /* ends with NULL */
} Options;

/* Each returns the exit status. */
int run(const Options *options);
int report(const Options *options);
int print_status(const Options *options);
int make_image(const Options *options);
int doctor(const Options *options);
int print_variables(const Options *options);
int print_path(const Options *options);
/* For the child processes that try the links. */
int serve_as_tester(void);

#endif
