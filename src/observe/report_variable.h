/* How a process learns that it runs under `cudart-lite report`. */
#ifndef OBSERVE_REPORT_VARIABLE_H
#define OBSERVE_REPORT_VARIABLE_H

#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

/* Names the abstract socket to which a process sends its record's descriptor. */
#define REPORT_VARIABLE "CUDART_LITE_REPORT_TO"
/* How that name ends if a trace is wanted. */
#define TRACE_SUFFIX "-trace"

/* Returns the size of the address. */
static inline socklen_t abstract_address(const char *name, struct sockaddr_un *address) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "%s", name);
    return offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address->sun_path + 1);
}

#endif
