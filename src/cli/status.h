/* The command's own exit statuses. Those of `run` are as env's, out of a program's usual way. */
#ifndef CLI_STATUS_H
#define CLI_STATUS_H

enum {
    STATUS_HEALTHY = 0,
    STATUS_UNHEALTHY = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_NOT_RUN = 125,
    STATUS_NOT_EXECUTABLE = 126,
    STATUS_NOT_FOUND = 127
};

#endif
