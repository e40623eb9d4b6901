/* A signal for the whole process group, or for every process of a cgroup, reaches the program by
   itself. Nothing in a signal says that it was such a one. So another child, the witness, which
   nobody has a reason to signal alone, tells us of those that it gets. */
#include "cli/report/signals.h"

#include "os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SIGNALLED = 128,
    WITNESS_PATIENCE_MS = 100
};

typedef struct {
    int number, sender;
    int64_t ns;
} Sighting;

static sigset_t inherited_mask;
static void (*inherited_action)(int);
static int witness, sightings = -1;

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

int catch_signals(void) {
    const sigset_t passed = signals_to_pass_on();
    sigprocmask(SIG_BLOCK, &passed, &inherited_mask);
    inherited_action = signal(SIGCHLD, SIG_DFL);
    return signalfd(-1, &passed, SFD_CLOEXEC | SFD_NONBLOCK);
}

void restore_signals(void) {
    signal(SIGCHLD, inherited_action);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
}

/* It goes by the program's command line, so that pkill picks it if it picks the program. */
static _Noreturn void be_witness(char **command, int to) {
    const sigset_t passed = signals_to_pass_on();
    memset(program_invocation_name, ' ', (size_t)(command[0] - program_invocation_name));
    prctl(PR_SET_NAME, "signal-witness");
    prctl(PR_SET_DUMPABLE, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (siginfo_t signal;;)
        if (sigwaitinfo(&passed, &signal) > 0 && signal.si_code <= 0 &&
            write(to, &(Sighting){signal.si_signo, signal.si_pid, now_ns()}, sizeof(Sighting)) <
                0 &&
            errno == EPIPE)
            _exit(0);
}

void start_witness(char **command) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return;
    witness = fork();
    if (witness == 0) {
        close(ends[0]);
        be_witness(command, ends[1]);
    }
    close(ends[1]);
    sightings = witness > 0 ? ends[0] : -1;
}

/* Several signals may have come in either order, so the latest sighting of each is kept. */
static bool was_witnessed(const struct signalfd_siginfo *signal, int64_t since_ns) {
    static Sighting latest[NSIG];
    Sighting *own = &latest[signal->ssi_signo % NSIG];
    Sighting next;
    while (own->ns < since_ns || own->sender != (int)signal->ssi_pid) {
        if (sightings < 0 ||
            poll(&(struct pollfd){sightings, POLLIN, 0}, 1, WITNESS_PATIENCE_MS) <= 0 ||
            read(sightings, &next, sizeof next) != sizeof next)
            return false;
        latest[next.number % NSIG] = next;
    }
    own->ns = 0;
    return true;
}

/* The terminal sends its signals to the program itself. */
void pass_on_signals(int signals, int program) {
    const int64_t since = now_ns() - NS_PER_SECOND;
    for (struct signalfd_siginfo signal; read(signals, &signal, sizeof signal) == sizeof signal;)
        if (signal.ssi_code <= 0 && (int)signal.ssi_pid != getpid() &&
            !(getpgid(program) == getpgrp() && was_witnessed(&signal, since)) &&
            (int)signal.ssi_pid != program)
            kill(program, (int)signal.ssi_signo);
}

void release_signals(void) {
    const sigset_t passed = signals_to_pass_on();
    if (witness > 0 && kill(witness, SIGKILL) == 0)
        waitpid(witness, NULL, 0);
    while (sigtimedwait(&passed, NULL, &(struct timespec){0}) > 0)
        continue;
    sigaddset(&inherited_mask, SIGPIPE);
    sigaddset(&inherited_mask, SIGXFSZ);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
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
