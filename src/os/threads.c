#include "os/threads.h"

#include "os/sandbox.h"

#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    IO_PRIORITY_OF_THREAD = 1,
    USUAL_TIMER_SLACK_NS = 50000
};

void threads_init(Threads *threads) {
    pthread_mutex_init(&threads->lock, NULL);
}

void block_signals(sigset_t *previous) {
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &blocked, previous);
}

static void place(const Threads *threads, pid_t thread, const Home *home) {
    CpuMask near = {0};
    if (may_be_sandboxed())
        return;
    if (home)
        CPU_AND_S(sizeof near, near.sets, threads->cpus.sets, home->cpus.sets);
    const bool fits = home && CPU_COUNT_S(sizeof near, near.sets) >= home->fewest;
    sched_setaffinity(thread, sizeof near, fits ? near.sets : threads->cpus.sets);
}

static void add_cpus_of(Threads *threads, pid_t thread) {
    CpuMask mask;
    if (sched_getaffinity(thread, sizeof mask, mask.sets) != 0)
        return;
    CPU_OR_S(sizeof mask, mask.sets, mask.sets, threads->cpus.sets);
    if (CPU_EQUAL_S(sizeof mask, mask.sets, threads->cpus.sets))
        return;
    threads->cpus = mask;
    for (int i = 0; i < threads->count; i++)
        place(threads, threads->ids[i], threads->homes[i]);
}

/* Raises our threads to the caller's priority. Above normal (nice 0) they would later take CPUs
   from other threads for callers that have no such right. */
static bool match_priority_of_caller(Threads *threads) {
    const int nice = getpriority(PRIO_PROCESS, 0);
    if (nice >= threads->nice)
        return true;
    if (nice < 0)
        return false;
    for (int i = 0; i < threads->count; i++)
        if (may_be_sandboxed() || setpriority(PRIO_PROCESS, threads->ids[i], nice) != 0)
            return false;
    threads->nice = nice;
    return true;
}

/* The main thread represents the process, since it is the one that nice, taskset and ionice set. */
bool threads_serve_caller(Threads *threads) {
    const int policy = sched_getscheduler(0) & ~SCHED_RESET_ON_FORK;
    if (policy == SCHED_FIFO || policy == SCHED_RR)
        return false;
    pthread_mutex_lock(&threads->lock);
    if (threads->count == 0) {
        threads->nice = getpriority(PRIO_PROCESS, getpid());
        add_cpus_of(threads, getpid());
    }
    add_cpus_of(threads, 0);
    const bool matched = match_priority_of_caller(threads);
    pthread_mutex_unlock(&threads->lock);
    return matched;
}

static void shed_inheritance(const Threads *threads, const ThreadRole *role, bool process_is_idle) {
    const long io_priority = syscall(SYS_ioprio_get, IO_PRIORITY_OF_THREAD, getpid());
    if (io_priority >= 0 && io_priority != syscall(SYS_ioprio_get, IO_PRIORITY_OF_THREAD, 0))
        syscall(SYS_ioprio_set, IO_PRIORITY_OF_THREAD, 0, io_priority);
    place(threads, 0, role->home);
    if (getpriority(PRIO_PROCESS, 0) != threads->nice)
        setpriority(PRIO_PROCESS, 0, threads->nice);
    sched_setscheduler(0, process_is_idle ? SCHED_IDLE : role->policy, &(struct sched_param){0});
}

static bool take_up_role(const Threads *threads, const ThreadRole *role) {
    const bool process_is_idle = sched_getscheduler(getpid()) == SCHED_IDLE;
    prctl(PR_SET_TIMERSLACK, USUAL_TIMER_SLACK_NS);
    if (!may_be_sandboxed())
        shed_inheritance(threads, role, process_is_idle);
    /* Those calls may have been refused too, so check the resulting priority. */
    return getpriority(PRIO_PROCESS, 0) <= threads->nice &&
           (process_is_idle || sched_getscheduler(0) != SCHED_IDLE);
}

typedef struct {
    const Threads *threads;
    ThreadRole role;
    sem_t reported;
    pid_t id; /* 0 if the thread gave up */
} Start;

static void *begin(void *data) {
    Start *start = data;
    const ThreadRole role = start->role;
    const bool fit = take_up_role(start->threads, &role);
    prctl(PR_SET_NAME, role.name);
    start->id = fit ? (pid_t)syscall(SYS_gettid) : 0;
    sem_post(&start->reported);
    if (fit)
        role.body(role.data);
    return NULL;
}

static bool start_one(Threads *threads, ThreadRole role) {
    Start start = {.threads = threads, .role = role};
    pthread_t *handle = &threads->handles[threads->count];
    sigset_t previous;
    sem_init(&start.reported, 0, 0);
    block_signals(&previous);
    const bool created = pthread_create(handle, NULL, begin, &start) == 0;
    while (created && sem_wait(&start.reported) != 0)
        continue;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    sem_destroy(&start.reported);
    threads->homes[threads->count] = role.home;
    if (start.id != 0)
        threads->ids[threads->count++] = start.id;
    else if (created)
        pthread_join(*handle, NULL);
    return start.id != 0;
}

bool threads_start(Threads *threads, ThreadRole role) {
    pthread_mutex_lock(&threads->lock);
    const bool started =
        !threads->closed && threads->count < MOST_THREADS && start_one(threads, role);
    pthread_mutex_unlock(&threads->lock);
    return started;
}

void threads_join(Threads *threads) {
    pthread_mutex_lock(&threads->lock);
    const int count = threads->count;
    threads->count = 0;
    threads->closed = true;
    pthread_mutex_unlock(&threads->lock);
    for (int i = 0; i < count; i++)
        pthread_join(threads->handles[i], NULL);
}
