/* Our threads inherit no priority or affinity from the one that starts them, and do not use up the
   program's limits. These cases also run on a GPU. */
#include "round_trip.h"

#include <glob.h>
#include <linux/capability.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static int for_each_thread_of_ours(void (*check)(pid_t)) {
    glob_t names;
    int count = 0;
    OK(glob("/proc/self/task/*/comm", 0, NULL, &names));
    for (size_t i = 0; i < names.gl_pathc; i++) {
        char name[32] = "";
        FILE *file = fopen(names.gl_pathv[i], "r");
        const bool ours =
            file && fgets(name, sizeof name, file) && strncmp(name, "cudart-", 7) == 0;
        if (file)
            fclose(file);
        if (ours && check)
            check((pid_t)strtol(names.gl_pathv[i] + strlen("/proc/self/task/"), NULL, 10));
        count += ours;
    }
    globfree(&names);
    return count;
}

static void expect_our_own_standing(pid_t thread) {
    cpu_set_t own;
    cpu_set_t its;
    OK(sched_getaffinity(0, sizeof own, &own) || sched_getaffinity(thread, sizeof its, &its));
    TRUE(CPU_EQUAL(&own, &its));
    EQUAL(getpriority(PRIO_PROCESS, thread), getpriority(PRIO_PROCESS, 0));
    TRUE(sched_getscheduler(thread) != SCHED_IDLE);
}

static void copy_and_check_the_threads(void) {
    ROUND_TRIP_BY("ring.copies");
    EQUAL(for_each_thread_of_ours(expect_our_own_standing), 3 + 1);
}

static void copy_on_one_cpu(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    OK(sched_setaffinity(0, sizeof one, &one));
    ROUND_TRIP_BY("ring.copies");
}

CASE(workers_do_not_keep_the_cpu_of_the_first_copier) {
    in_thread(copy_on_one_cpu);
    copy_and_check_the_threads();
}

CASE(workers_take_the_cpus_of_a_later_copier) {
    cpu_set_t all;
    OK(sched_getaffinity(0, sizeof all, &all));
    copy_on_one_cpu();
    OK(sched_setaffinity(0, sizeof all, &all));
    copy_and_check_the_threads();
}

static void give_up_privileges(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[2] = {{0}};
    OK(syscall(SYS_capset, &header, none) || setrlimit(RLIMIT_NICE, &(struct rlimit){0, 0}));
}

static bool unprivileged, idle;

static void copy_at_the_lowest_priority(void) {
    if (unprivileged)
        give_up_privileges();
    OK(idle ? sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0})
            : setpriority(PRIO_PROCESS, 0, 19));
    round_trip(LARGE, 1);
    if (unprivileged)
        EQUAL(counter("bypass.unavailable"), 2);
}

static void start_from_a_background_thread(void) {
    OK(cudaFree(NULL));
    in_thread(copy_at_the_lowest_priority);
    copy_and_check_the_threads();
}

CASE(workers_do_not_keep_the_priority_of_the_first_copier) {
    if (getpriority(PRIO_PROCESS, 0) == 19)
        exit(SKIPPED);
    for (int way = 0; way < 4; way++) {
        unprivileged = way & 1;
        idle = way & 2;
        in_child(start_from_a_background_thread);
    }
}

static void copy_in_real_time(void) {
    if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){1}) != 0 ||
        sched_getscheduler(0) != SCHED_FIFO)
        exit(SKIPPED);
    ROUND_TRIP_BY("bypass.crowded");
}

CASE(a_real_time_thread_never_waits_for_workers) {
    ROUND_TRIP_BY("ring.copies");
    in_thread(copy_in_real_time);
}

static void copy_urgently(void) {
    if (setpriority(PRIO_PROCESS, 0, -20) != 0)
        exit(SKIPPED);
    ROUND_TRIP_BY("bypass.crowded");
}

CASE(a_thread_above_normal_priority_never_waits_for_workers_below_it) {
    if (getpriority(PRIO_PROCESS, 0) == -20)
        exit(SKIPPED);
    ROUND_TRIP_BY("ring.copies");
    in_thread(copy_urgently);
    copy_and_check_the_threads();
}

static pthread_barrier_t turn;

static void *copy_later_at_the_usual_priority(void *unused) {
    pthread_barrier_wait(&turn);
    ROUND_TRIP_BY("bypass.crowded");
    return unused;
}

CASE(workers_that_are_stuck_at_a_low_priority_serve_no_higher_one) {
    pthread_t usual;
    if (getpriority(PRIO_PROCESS, 0) == 19)
        exit(SKIPPED);
    give_up_privileges();
    OK(cudaFree(NULL) || pthread_barrier_init(&turn, NULL, 2));
    OK(pthread_create(&usual, NULL, copy_later_at_the_usual_priority, NULL));
    OK(setpriority(PRIO_PROCESS, 0, 19));
    copy_and_check_the_threads();
    pthread_barrier_wait(&turn);
    OK(pthread_join(usual, NULL));
}

/* Older kernel headers lack these. */
enum {
#if defined(__x86_64__)
    PKEY_MPROTECT = 329,
#else
    PKEY_MPROTECT = 288,
#endif
    PKEY_ALLOC
};

/* Enough copies that workers surely move some of the bytes. */
CASE(workers_may_touch_what_the_caller_may) {
    round_trip(LARGE, 1);
    const long key = syscall(PKEY_ALLOC, 0, 0);
    char *host = mmap(NULL, LARGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *device = device_memory(LARGE);
    if (key < 0)
        exit(SKIPPED);
    OK(syscall(PKEY_MPROTECT, host, LARGE, PROT_READ | PROT_WRITE, key));
    OK(cudaMemset(device, 5, LARGE));
    for (int round = 0; round < 20; round++) {
        OK(cudaMemcpy(host, device, LARGE, cudaMemcpyDeviceToHost));
        OK(cudaMemcpy(device, host, LARGE, cudaMemcpyHostToDevice));
    }
    TRUE(host[0] == 5 && memcmp(host, host + 1, LARGE - 1) == 0);
    EQUAL(counter("ring.copies"), 42);
}

static rlim_t kibibytes_of(const char *field) {
    char status[4096] = "";
    FILE *file = fopen("/proc/self/status", "r");
    TRUE(file);
    const size_t length = fread(status, 1, sizeof status - 1, file);
    fclose(file);
    const char *found = strstr(status, field);
    TRUE(length > 0 && found);
    return strtoull(found + strlen(field), NULL, 10);
}

CASE(nothing_is_taken_from_a_limit_that_is_nearly_used_up) {
    unsigned char *host = pattern(LARGE, 1);
    void *device = device_memory(LARGE);
    OK(cudaMemset(device, 0, LARGE) || cudaDeviceSynchronize());
    const struct {
        int resource;
        rlim_t limit;
    } limits[] = {{RLIMIT_AS, kibibytes_of("VmSize:") * 1024 + 500 * MIB},
                  {RLIMIT_DATA, kibibytes_of("VmData:") * 1024 + 100 * MIB},
                  {RLIMIT_NPROC, 16},
                  {RLIMIT_CPU, 1000}};
    for (int i = 0; i < 4; i++) {
        struct rlimit before;
        OK(getrlimit(limits[i].resource, &before));
        OK(setrlimit(limits[i].resource, &(struct rlimit){limits[i].limit, before.rlim_max}));
        OK(cudaMemcpy(device, host, LARGE, cudaMemcpyHostToDevice));
        OK(cudaMemcpy(host, device, MIB / 4, cudaMemcpyDeviceToHost));
        OK(setrlimit(limits[i].resource, &before));
        EQUAL(counter("bypass.unavailable"), i + 1);
        EQUAL(counter("medium.copies"), 0);
        EQUAL(for_each_thread_of_ours(NULL), 0);
    }
    ROUND_TRIP_BY("ring.copies");
    free(host);
}
