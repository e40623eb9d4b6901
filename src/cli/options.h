/* The command line, and the two things that it can ask for. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>

typedef struct {
    int major; /* 0 unless given */
    bool require, json, peers;
    char **operands; /* ended by null */
} Options;

/* Each gives the exit status. */
int run(const Options *options);
int doctor(const Options *options);

#endif
