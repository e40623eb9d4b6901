#ifndef OS_SANDBOX_H
#define OS_SANDBOX_H

#include <errno.h>
#include <stdbool.h>
#include <sys/prctl.h>

/* A seccomp filter may kill the process for a call that sets a priority, an affinity or a NUMA
   policy, and nothing tells which calls it allows. A thread under one makes none of those. */
static inline bool may_be_sandboxed(void) {
    const int mode = prctl(PR_GET_SECCOMP);
    return mode > 0 || (mode < 0 && errno != EINVAL);
}

#endif
