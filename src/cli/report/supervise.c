#include "cli/report/supervise.h"

#include "cli/report/signals.h"
#include "cli/report/sockets.h"
#include "cli/report/writers.h"
#include "cli/run/run.h"
#include "os/clock.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STUCK_CHECK_MS = 200,
    PATIENCE_SECONDS = 5,
    MOST_HELPERS = 8
};

/* Reading debug information takes time and memory, so a child does each status. */
static int helpers[MOST_HELPERS];

/* Returns NULL if all are at work. */
static int *free_helper(int options) {
    int *found = NULL;
    for (int *helper = helpers; helper < helpers + MOST_HELPERS; helper++)
        if (*helper <= 0 || waitpid(*helper, NULL, options) != 0) {
            *helper = 0;
            found = helper;
        }
    return found;
}

static _Noreturn void write_status(Job *job, int descriptor, bool as_json, int64_t stuck_ns) {
    FILE *file = fdopen(descriptor, "w");
    const Findings findings = examine_running(job);
    if (file && as_json)
        write_status_json(file, &findings);
    else if (file)
        write_status_text(file, &findings, stuck_ns);
    _exit(!file || fclose(file) != 0);
}

static void answer(Job *job, int listener, int *helper) {
    const int link = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    char request = 0;
    if (link < 0)
        return;
    *helper = peer_of(link).uid == geteuid() ? fork() : -1;
    if (*helper == 0) {
        set_patience(link, PATIENCE_SECONDS);
        if (read(link, &request, 1) != 1)
            _exit(1);
        write_status(job, link, request == ASKS_FOR_JSON, 0);
    }
    close(link);
}

/* Calls that were under way at the last status are in it, so ranks that hang together give one. */
static void tell_if_stuck(Job *job, int64_t stuck_ns, int *helper) {
    static int64_t told_ns;
    const int64_t now = now_ns();
    for (size_t i = 0; i < job->collector.count; i++) {
        Process *process = &job->collector.processes[i];
        if (!process->is_running || !has_wait_from(process->record, told_ns, now - stuck_ns, now))
            continue;
        look_at(process);
        if (!process->is_running)
            continue;
        told_ns = now;
        *helper = fork();
        if (*helper == 0)
            write_status(job, STDERR_FILENO, false, stuck_ns);
        return;
    }
}

static bool start_program(Job *job) {
    job->start_ns = now_ns();
    job->pid = fork();
    if (job->pid == 0) {
        /* Killing `run` kills the program, so killing this does too. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        restore_signals();
        _exit(become_program(job->command));
    }
    return job->pid > 0;
}

bool supervise(Job *job, int64_t stuck_ns) {
    const int signals = catch_signals();
    if (signals < 0 || !start_program(job))
        return false;
    start_witness(job->command);
    const int listener =
        listen_at(format(STATUS_SOCKET_PREFIX "%d-%lld", (int)getpid(), (long long)job->start_ns));
    for (bool ended = false; !ended;) {
        int *helper = free_helper(WNOHANG);
        struct pollfd sources[] = {{helper ? listener : -1, POLLIN, 0},
                                   {signals, POLLIN, 0},
                                   {job->collector.events, POLLIN, 0}};
        poll(sources, sizeof sources / sizeof *sources, stuck_ns ? STUCK_CHECK_MS : -1);
        pass_on_signals(signals, job->pid);
        ended = waitpid(job->pid, &job->status, WNOHANG) != 0;
        collect(&job->collector);
        if (!ended && helper && sources[0].revents)
            answer(job, listener, helper);
        else if (!ended && stuck_ns && helper)
            tell_if_stuck(job, stuck_ns, helper);
    }
    job->end_ns = now_ns();
    close(listener);
    close(job->collector.listener);
    release_signals();
    free_helper(0);
    return true;
}
