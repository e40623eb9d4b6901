#include "cli/peers/child.h"

#include "cli/installation.h"
#include "cli/process.h"
#include "preload/entries.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LONGEST_ENDING_MS = 3000
};

/* It keeps none of the command's outputs open, since a dead link can make it unkillable. */
static _Noreturn void become_tester(int socket, const char *command) {
    const int kept = fcntl(socket, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int nothing = open("/dev/null", O_RDWR);
    if (kept >= 0 && nothing >= 0 && dup2(nothing, STDOUT_FILENO) >= 0 &&
        dup2(nothing, STDERR_FILENO) >= 0 && dup2(kept, STDIN_FILENO) >= 0) {
        remove_launcher_entries(environ);
        execl(command, command, TESTER_ARGUMENT, NULL);
    }
    _exit(EXIT_FAILURE);
}

static void start(Tester *tester) {
    const char *command = own_file();
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    const pid_t process = fork();
    if (process == 0)
        become_tester(ends[1], command);
    close(ends[1]);
    if (process > 0)
        *tester = (Tester){process, ends[0], 0};
    else
        close(ends[0]);
}

void send_request(Tester *tester, const Request *request) {
    if (!tester->process)
        start(tester);
    if (tester->process)
        send(tester->socket, request, sizeof *request, MSG_NOSIGNAL);
}

Fate await_reply(Tester *tester, int seconds, Reply *reply) {
    const bool is_late = tester->process && !becomes_readable(tester->socket, seconds);
    if (tester->process && !is_late &&
        recv(tester->socket, reply, sizeof *reply, 0) == sizeof *reply)
        return ANSWERED;
    *reply = (Reply){0};
    if (is_late)
        snprintf(reply->error, sizeof reply->error, "no answer in %d s", seconds);
    else
        snprintf(reply->error, sizeof reply->error,
                 tester->process ? "a crash of the test process" : "no process for the test");
    if (is_late)
        kill(tester->process, SIGKILL);
    dismiss(tester);
    return is_late ? TIMED_OUT : DIED;
}

static bool ends_soon(pid_t process) {
    for (int waited = 0; waited < LONGEST_ENDING_MS; waited++, usleep(1000))
        if (waitpid(process, NULL, WNOHANG) != 0)
            return true;
    return false;
}

/* It may end by itself first, since killing a client can harm an MPS server. A device in exclusive
 * mode is not free until it has. */
void dismiss(Tester *tester) {
    if (!tester->process)
        return;
    close(tester->socket);
    if (!ends_soon(tester->process)) {
        kill(tester->process, SIGKILL);
        ends_soon(tester->process);
    }
    *tester = (Tester){0};
}
