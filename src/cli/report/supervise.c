#include "cli/report/supervise.h"

#include "cli/run/run.h"
#include "os/clock.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_PROCESSES = 4096,
    SIGNALLED = 128
};

int open_collector(bool wants_trace) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *name = format("cudart-lite-%d-%lld%s", (int)getpid(), (long long)now_ns(),
                              wants_trace ? TRACE_SUFFIX : "");
    const int collector = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);
    const bool listens = collector >= 0 &&
                         bind(collector, (struct sockaddr *)&address,
                              offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name)) == 0 &&
                         listen(collector, SOMAXCONN) == 0 && setenv(REPORT_VARIABLE, name, 1) == 0;
    return listens ? collector : -1;
}

/* The mapping is private, so that what is corrected in it does not reach a running process. */
static ProcessRecord *receive_record(int link) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    const struct timeval patience = {.tv_sec = 5};
    struct stat facts;
    int file = -1;
    setsockopt(link, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (recvmsg(link, &message, MSG_CMSG_CLOEXEC) != 1 || message.msg_controllen == 0)
        return NULL;
    memcpy(&file, CMSG_DATA((struct cmsghdr *)control), sizeof file);
    void *record = fstat(file, &facts) == 0 && facts.st_size == sizeof(ProcessRecord)
                       ? mmap(NULL, sizeof(ProcessRecord), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_NORESERVE, file, 0)
                       : MAP_FAILED;
    close(file);
    return record == MAP_FAILED ? NULL : record;
}

/* Anybody can connect to an abstract socket, so other users are turned away. Root's program may
   have become another user. */
static void collect(int collector, Outcome *outcome) {
    for (int link = 0; (link = accept4(collector, NULL, NULL, SOCK_CLOEXEC)) >= 0; close(link)) {
        struct ucred peer = {0};
        socklen_t size = sizeof peer;
        if (getsockopt(link, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
            (peer.uid == geteuid() || geteuid() == 0) && outcome->process_count < MOST_PROCESSES)
            outcome->processes[outcome->process_count++] =
                (Process){.record = receive_record(link), .pid = peer.pid};
    }
}

/* Job control reaches the whole process group, and stops this process with it. */
static sigset_t signals_to_pass_on(void) {
    sigset_t set;
    sigfillset(&set);
    sigdelset(&set, SIGTSTP);
    sigdelset(&set, SIGTTIN);
    sigdelset(&set, SIGTTOU);
    sigdelset(&set, SIGCONT);
    return set;
}

/* The terminal sends its signals to the program itself. */
static void pass_on_signal(int signals, int child) {
    struct signalfd_siginfo signal;
    if (read(signals, &signal, sizeof signal) == sizeof signal && signal.ssi_code <= 0 &&
        (int)signal.ssi_pid != child && (int)signal.ssi_pid != getpid())
        kill(child, (int)signal.ssi_signo);
}

Outcome supervise(char **arguments, int collector) {
    const sigset_t passed = signals_to_pass_on();
    sigset_t inherited_mask;
    sigprocmask(SIG_BLOCK, &passed, &inherited_mask);
    void (*const inherited_action)(int) = signal(SIGCHLD, SIG_DFL);
    const int signals = signalfd(-1, &passed, SFD_CLOEXEC | SFD_NONBLOCK);
    Outcome outcome = {.processes = new_array(MOST_PROCESSES, sizeof(Process)),
                       .start_ns = now_ns()};
    outcome.pid = signals < 0 ? -1 : fork();
    if (outcome.pid == 0) {
        /* Killing `run` kills the program, so killing this does too. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGCHLD, inherited_action);
        sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
        _exit(become_program(arguments));
    }
    for (bool ended = outcome.pid < 0; !ended;) {
        poll((struct pollfd[]){{signals, POLLIN, 0}, {collector, POLLIN, 0}}, 2, -1);
        pass_on_signal(signals, outcome.pid);
        ended = waitpid(outcome.pid, &outcome.status, WNOHANG) != 0;
        collect(collector, &outcome);
    }
    outcome.end_ns = now_ns();
    for (size_t i = 0; i < outcome.process_count; i++)
        outcome.processes[i].is_running = kill(outcome.processes[i].pid, 0) == 0;
    /* Signals that were meant for the program are dropped. A new one can end the report. */
    while (sigtimedwait(&passed, NULL, &(struct timespec){0}) > 0)
        continue;
    sigaddset(&inherited_mask, SIGPIPE);
    sigaddset(&inherited_mask, SIGXFSZ);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
    return outcome;
}

int end_like(int status) {
    sigset_t set;
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    /* A core of this process would replace the program's. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(WTERMSIG(status), SIG_DFL);
    sigemptyset(&set);
    sigaddset(&set, WTERMSIG(status));
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    raise(WTERMSIG(status));
    return SIGNALLED + WTERMSIG(status);
}
