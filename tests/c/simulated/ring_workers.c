/* The ring's threads and pages, as the rest of the process sees them. */
#include "many_cpus.h"
#include "round_trip.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static unsigned long long bit(int signal) {
    return 1ULL << (signal - 1);
}

CASE(workers_start_late_sleep_and_take_only_faults) {
    sigset_t mask;
    set_number("CUDART_LITE_COPY_THREADS", 5);
    round_trip(MIB / 8, 1);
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
    for (unsigned i = 0; i < 300; i++)
        round_trip(1, i);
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
    round_trip(64 * MIB, 1);
    TRUE(inspect_workers().count < CPU_COUNT(&all));
}

static bool is_upload_staged(size_t size) {
    unsigned char *host = pattern(size, 1);
    void *device = device_memory(size);
    const unsigned long long before = counter("ring.copies");
    OK(cudaMemcpy(device, host, size, cudaMemcpyHostToDevice) || cudaFree(device));
    free(host);
    return counter("ring.copies") > before;
}

CASE(by_default_one_worker_is_too_few_and_two_take_only_larger_copies) {
    use_the_defaults_with_cpus(2);
    round_trip(64 * MIB, 1);
    EQUAL(counter("bypass.crowded"), 2);
    EQUAL(inspect_workers().count, 0);
    pretended_cpus = 3;
    usleep(1000);
    TRUE(!is_upload_staged(4 * (size_t)MIB));
    EQUAL(counter("bypass.crowded"), 3);
    copy_until_staged(64 * (size_t)MIB);
    EQUAL(inspect_workers().count, 2);
}

/* Holds workers when they wake, as a scheduler with other work would. */
static atomic_int worker_delay_us;

int sem_wait(sem_t *semaphore) {
    const int result = NEXT(sem_wait)(semaphore);
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    if (worker_delay_us && strcmp(name, "cudart-copy") == 0)
        usleep(worker_delay_us);
    return result;
}

CASE(no_copy_is_left_to_workers_that_get_no_cpu) {
    use_the_defaults_with_cpus(5);
    copy_until_staged(64 * (size_t)MIB);
    await_sleeping_workers(4);
    worker_delay_us = 20000;
    TRUE(is_upload_staged(LARGE));
    await_sleeping_workers(4);
    is_upload_staged(LARGE);
    const unsigned long long before = counter("bypass.crowded");
    for (int i = 0; i < 10; i++)
        TRUE(!is_upload_staged(LARGE));
    EQUAL(counter("bypass.crowded"), before + 10);
    worker_delay_us = 0;
    copy_until_staged(LARGE);
}

/* glibc has it from 2.18. */
int pthread_setattr_default_np(const pthread_attr_t *attributes) __attribute__((weak));

CASE(without_threads_the_driver_has_the_copy) {
    if (!pthread_setattr_default_np)
        exit(SKIPPED);
    pthread_attr_t attributes;
    round_trip(MIB / 8, 1); /* the simulated driver starts its own first */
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
    EQUAL(bytes_kept_from_children(), 30 * MIB); /* all that is ever pinned */
    in_child(expect_no_ring);
}

CASE(a_child_forked_during_a_copy_has_no_ring) {
    sim_intercept("cuGraphLaunch", 0, fork_a_child);
    ROUND_TRIP_BY("ring.copies");
    TRUE(sim_calls("cuGraphLaunch") > 1);
}
