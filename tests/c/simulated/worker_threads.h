/* Looks at the worker threads through /proc. */
#ifndef TESTS_WORKER_THREADS_H
#define TESTS_WORKER_THREADS_H

#include "check.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

/* For a test that replaces one of libc's functions. */
#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

typedef struct {
    int count, asleep, on_one_cpu;
    unsigned long long blocked_in_all, blocked_in_any;
} Workers;

static inline void inspect_thread(const char *status_path, const char *name, Workers *workers) {
    char status[4096] = "";
    FILE *file = fopen(status_path, "r");
    if (!file)
        return;
    const size_t length = fread(status, 1, sizeof status - 1, file);
    fclose(file);
    if (length == 0 || !strstr(status, name))
        return;
    const unsigned long long blocked = strtoull(strstr(status, "SigBlk:") + 7, NULL, 16);
    workers->count++;
    workers->asleep += strstr(status, "(sleeping)") != NULL;
    char *after_first_cpu = NULL;
    strtol(strstr(status, "Cpus_allowed_list:") + 18, &after_first_cpu, 10);
    workers->on_one_cpu += *after_first_cpu == '\n';
    workers->blocked_in_all &= blocked;
    workers->blocked_in_any |= blocked;
}

static inline Workers inspect_threads(const char *name) {
    Workers workers = {.blocked_in_all = ~0ULL};
    glob_t threads;
    OK(glob("/proc/self/task/*/status", 0, NULL, &threads));
    for (size_t i = 0; i < threads.gl_pathc; i++)
        inspect_thread(threads.gl_pathv[i], name, &workers);
    globfree(&threads);
    return workers;
}

static inline Workers inspect_workers(void) {
    return inspect_threads("cudart-copy");
}

/* The case's time limit fails it if they never settle. */
static inline Workers await_sleeping_workers(int count) {
    Workers workers = inspect_workers();
    for (; workers.asleep < count; workers = inspect_workers())
        usleep(1000);
    EQUAL(workers.count, count);
    return workers;
}

#endif
