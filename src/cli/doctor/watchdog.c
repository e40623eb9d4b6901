#include "cli/doctor/watchdog.h"

#include "cli/doctor/surroundings.h"
#include "cli/process.h"
#include "cli/status.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    QUIET_SECONDS = 10,
    FURTHER_SECONDS = 110, /* Many cards without persistence mode can take a minute to start. */
    STARTING = -1,
    DONE = -2
};

static int to_parent = -1;

void watch_device(int device) {
    if (to_parent >= 0 && write(to_parent, &device, sizeof device) != sizeof device)
        to_parent = -1;
}

void end_watch(void) {
    watch_device(DONE);
}

static const char *step_of(int device) {
    return device == STARTING ? "the driver's start" : format("the trial of device %d", device);
}

static const char *advice(void) {
    const char *suspect = suspect_for_waiting();
    return suspect ? suspect : "see what nvidia-smi and dmesg say";
}

static bool moves_on(int from_child, int device) {
    if (becomes_readable(from_child, QUIET_SECONDS))
        return true;
    fprintf(stderr, "cudart-lite: still waiting for %s; %s\n", step_of(device), advice());
    return becomes_readable(from_child, FURTHER_SECONDS);
}

static Obstacle watch(pid_t child, int from_child) {
    int status = 0;
    for (int device = STARTING, next = 0; device != DONE; device = next) {
        const char *code = device == STARTING ? "driver_failed" : "device_failed";
        if (!moves_on(from_child, device)) {
            kill(child, SIGKILL);
            return (Obstacle){code, format("%s did not end in %d s; %s", step_of(device),
                                           QUIET_SECONDS + FURTHER_SECONDS, advice())};
        }
        if (read(from_child, &next, sizeof next) != sizeof next) {
            waitpid(child, &status, 0);
            return (Obstacle){
                code,
                format("%s ended the process%s; see what nvidia-smi and dmesg say", step_of(device),
                       WIFSIGNALED(status) ? format(" (%s)", strsignal(WTERMSIG(status))) : "")};
        }
    }
    exit(waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status)
                                                                  : STATUS_BAD_INPUT);
}

/* Without a second process, this one goes on unwatched. */
Obstacle begin_watch(void) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (Obstacle){0};
    signal(SIGCHLD, SIG_DFL);
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        to_parent = ends[1];
    } else {
        close(ends[1]);
    }
    if (child > 0)
        return watch(child, ends[0]);
    close(ends[0]);
    return (Obstacle){0};
}
