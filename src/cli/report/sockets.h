/* The abstract sockets through which a report is reached. Anybody can connect to one, or take its
   name once it is closed, so each end checks the other's user. */
#ifndef REPORT_SOCKETS_H
#define REPORT_SOCKETS_H

#include <sys/socket.h>

#define STATUS_SOCKET_PREFIX "cudart-lite-status-"
/* The one byte of a request to that socket. */
enum {
    ASKS_FOR_TEXT = 't',
    ASKS_FOR_JSON = 'j'
};

/* Each returns -1 with errno set if it fails. */
int listen_at(const char *name);
int connect_to_name(const char *name);

/* The pid is 0 if that cannot be told. */
struct ucred peer_of(int link);
/* For each later read or write. */
void set_patience(int link, int seconds);

#endif
