#include "cli/report/sockets.h"

#include "observe/report_variable.h"

#include <unistd.h>

int listen_at(const char *name) {
    struct sockaddr_un address;
    const socklen_t size = abstract_address(name, &address);
    const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return listener >= 0 && bind(listener, (struct sockaddr *)&address, size) == 0 &&
                   listen(listener, SOMAXCONN) == 0
               ? listener
               : -1;
}

int connect_to_name(const char *name) {
    struct sockaddr_un address;
    const socklen_t size = abstract_address(name, &address);
    const int link = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    set_patience(link, 1);
    if (link < 0 || connect(link, (struct sockaddr *)&address, size) == 0)
        return link;
    close(link);
    return -1;
}

struct ucred peer_of(int link) {
    struct ucred peer = {.uid = (uid_t)-1};
    getsockopt(link, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

void set_patience(int link, int seconds) {
    const struct timeval patience = {.tv_sec = seconds};
    setsockopt(link, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
}
