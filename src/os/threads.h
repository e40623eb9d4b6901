/* The runtime's own threads. Their priority and CPU affinity come from the process and from the
   threads that they work for, not from whichever thread happens to start them. */
#ifndef OS_THREADS_H
#define OS_THREADS_H

#include "os/cpu_budget.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

enum {
    MOST_THREADS = 128
};

/* Where a thread should stay, as long as the process may use at least `fewest` of those CPUs. */
typedef struct {
    CpuMask cpus;
    int fewest;
} Home;

typedef struct {
    pthread_mutex_t lock;
    CpuMask cpus;
    int nice, count;
    bool closed;
    pthread_t handles[MOST_THREADS];
    pid_t ids[MOST_THREADS];
    const Home *homes[MOST_THREADS];
} Threads;

typedef struct {
    const char *name;
    int policy; /* SCHED_OTHER or SCHED_BATCH */
    void (*body)(void *data);
    void *data;
    const Home *home; /* may be NULL; must outlive the thread */
} ThreadRole;

void threads_init(Threads *threads);
/* Adds the calling thread's CPUs to our threads' affinity, and raises their priority to match its.
   Returns false if the priority cannot be raised, since they would then delay the caller. Call this
   before starting any thread. */
bool threads_serve_caller(Threads *threads);
/* Returns false if the thread cannot be started with the priority that it should have. */
bool threads_start(Threads *threads, ThreadRole role);
/* Joins all the threads. No more can be started afterwards. */
void threads_join(Threads *threads);

/* Blocks all signals except SIGSEGV and SIGBUS, which this thread's own accesses raise. */
void block_signals(sigset_t *previous);

#endif
