/* The command's exit statuses. `run` uses 125 to 127, as env does, since programs rarely do. */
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
