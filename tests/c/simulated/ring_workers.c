/* The ring's threads and pages, as the rest of the process sees them. */
#include "round_trip.h"

#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    int count, asleep;
    unsigned long long blocked_in_all, blocked_in_any;
} Workers;

static void inspect_thread(const char *status_path, Workers *workers) {
    char status[4096] = "";
    FILE *file = fopen(status_path, "r");
    if (!file)
        return;
    const size_t length = fread(status, 1, sizeof status - 1, file);
    fclose(file);
    if (length == 0 || !strstr(status, "cudart-copy"))
        return;
    const unsigned long long blocked = strtoull(strstr(status, "SigBlk:") + 7, NULL, 16);
    workers->count++;
    workers->asleep += strstr(status, "(sleeping)") != NULL;
    workers->blocked_in_all &= blocked;
    workers->blocked_in_any |= blocked;
}

static Workers inspect_workers(void) {
    Workers workers = {.blocked_in_all = ~0ULL};
    glob_t threads;
    OK(glob("/proc/self/task/*/status", 0, NULL, &threads));
    for (size_t i = 0; i < threads.gl_pathc; i++)
        inspect_thread(threads.gl_pathv[i], &workers);
    globfree(&threads);
    return workers;
}

/* The case's time limit fails it if they never settle. */
static Workers await_sleeping_workers(int count) {
    Workers workers = inspect_workers();
    for (; workers.asleep < count; workers = inspect_workers())
        usleep(1000);
    EQUAL(workers.count, count);
    return workers;
}

static unsigned long long bit(int signal) {
    return 1ULL << (signal - 1);
}

CASE(workers_start_late_sleep_and_take_only_faults) {
    sigset_t mask;
    set_number("CUDART_LITE_COPY_THREADS", 5);
    round_trip(MIB, 1);
    EQUAL(inspect_workers().count, 0);
    ROUND_TRIP_BY("ring.copies");
    const Workers workers = await_sleeping_workers(5);
    const unsigned long long asynchronous =
        bit(SIGINT) | bit(SIGTERM) | bit(SIGALRM) | bit(SIGCHLD) | bit(SIGPROF) | bit(SIGRTMIN);
    EQUAL(workers.blocked_in_all & asynchronous, asynchronous);
    EQUAL(workers.blocked_in_any & (bit(SIGSEGV) | bit(SIGBUS)), 0);
    OK(pthread_sigmask(SIG_SETMASK, NULL, &mask));
    TRUE(!sigismember(&mask, SIGINT));
}

CASE(zero_threads_turns_the_ring_off) {
    set_number("CUDART_LITE_COPY_THREADS", 0);
    ROUND_TRIP_BY("bypass.disabled");
    EQUAL(inspect_workers().count, 0);
    EQUAL(sim_calls("cuMemHostRegister"), 0);
}

CASE(one_cpu_turns_the_ring_off_by_default) {
    cpu_set_t all;
    cpu_set_t one;
    OK(unsetenv("CUDART_LITE_COPY_THREADS"));
    OK(sched_getaffinity(0, sizeof all, &all));
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    OK(sched_setaffinity(0, sizeof one, &one));
    ROUND_TRIP_BY("bypass.disabled");
    OK(sched_setaffinity(0, sizeof all, &all));
    round_trip(LARGE, 1);
    TRUE(inspect_workers().count < CPU_COUNT(&all));
}

static const char *unreadable_value;

static void expect_one_complaint(void) {
    char said[256] = "";
    const int log = memfd_create("stderr", 0);
    EQUAL(dup2(log, STDERR_FILENO), STDERR_FILENO);
    OK(setenv("CUDART_LITE_COPY_THREADS", unreadable_value, 1));
    round_trip(LARGE, 1);
    EQUAL(counter("ring.copies") + counter("bypass.disabled"), 2);
    TRUE(pread(log, said, sizeof said - 1, 0) > 0);
    OK(strcmp(said, "cudart-lite: CUDART_LITE_COPY_THREADS takes a whole number from 0 to 64; "
                    "using the default\n"));
}

CASE(an_unreadable_setting_is_named_once) {
    const char *values[] = {"many", "-1", "65", "4x", " 4", "99999999999999999999"};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        unreadable_value = values[i];
        in_child(expect_one_complaint);
    }
}

CASE(without_threads_the_driver_has_the_copy) {
    pthread_attr_t attributes;
    round_trip(MIB, 1); /* the simulated driver starts its own first */
    OK(pthread_attr_init(&attributes));
    OK(pthread_attr_setstacksize(&attributes, (size_t)1 << 60));
    OK(pthread_setattr_default_np(&attributes));
    ROUND_TRIP_BY("bypass.unavailable");
    OK(pthread_attr_setstacksize(&attributes, MIB));
    OK(pthread_setattr_default_np(&attributes));
    ROUND_TRIP_BY("ring.copies");
}

static long bytes_kept_from_children(void) {
    char line[512];
    long kibibytes = 0;
    long total = 0;
    FILE *maps = fopen("/proc/self/smaps", "r");
    if (!maps)
        return -1;
    while (fgets(line, sizeof line, maps)) {
        if (strncmp(line, "Size:", 5) == 0)
            kibibytes = strtol(line + 5, NULL, 10);
        if (strncmp(line, "VmFlags:", 8) == 0 && strstr(line, " dc"))
            total += kibibytes * 1024;
    }
    fclose(maps);
    return total;
}

static void expect_no_ring(void) {
    unsigned char *host = pattern(LARGE, 1);
    const unsigned long long copies = counter("ring.copies");
    EQUAL(bytes_kept_from_children(), 0);
    EQUAL(cudaMemcpy(host, host, LARGE, cudaMemcpyHostToDevice), cudaErrorInitializationError);
    EQUAL(counter("ring.copies"), copies);
    free(host);
}

static void fork_a_child(void) {
    EQUAL(bytes_kept_from_children(), 32 * MIB);
    in_child(expect_no_ring);
}

CASE(a_child_forked_during_a_copy_has_no_ring) {
    sim_intercept("cuMemcpyHtoDAsync", 3, fork_a_child);
    ROUND_TRIP_BY("ring.copies");
    TRUE(sim_calls("cuMemcpyHtoDAsync") > 3);
}
