/* What the test programs share. They print their results, which must match on both runtimes. */
#ifndef TESTS_PROGRAM_H
#define TESTS_PROGRAM_H

#include "which_runtime.h"

#define MUST(call) must_succeed((call), #call)

static inline void must_succeed(int result, const char *call) {
    if (result == 0)
        return;
    fprintf(stderr, "%s gave %d\n", call, result);
    exit(EXIT_FAILURE);
}

#endif
