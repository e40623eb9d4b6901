/* A tester, as the command sees it. Each reply has a time limit, so a dead link costs only that. */
#ifndef PEERS_CHILD_H
#define PEERS_CHILD_H

#include "cli/peers/messages.h"

#include <sys/types.h>

/* All zero until its first request, and again once it is dismissed. */
typedef struct {
    pid_t process;
    int socket;
    uint64_t started; /* a bit for each device */
} Tester;

typedef enum {
    ANSWERED,
    TIMED_OUT,
    DIED
} Fate;

/* Starts the process if need be. */
void send_request(Tester *tester, const Request *request);
/* Unless it answers, the tester is dismissed, and the reply's error says why. */
Fate await_reply(Tester *tester, int seconds, Reply *reply);
void dismiss(Tester *tester);

#endif
