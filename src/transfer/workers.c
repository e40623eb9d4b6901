#include "transfer/workers.h"

#include "core/settings.h"
#include "transfer/cpu_budget.h"
#include "transfer/host_jobs.h"
#include "transfer/pace.h"

#include <sched.h>
#include <semaphore.h>
#include <signal.h>

enum {
    DEFAULT_WORKERS = 8,
    CROWD = 6, /* so many can use up memory's bandwidth */
    IDLE_POLL_NS = 100000,
    /* Each wake-up costs the waker microseconds, so the work is shared. */
    WOKEN_BY_CALLER = 4,
    WOKEN_BY_WORKER = 2
};

static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t wake_calls;
static pthread_t threads[MAX_COPY_THREADS];
static atomic_int started, awake, most_awake;
static atomic_bool stopping;

static void wake_up_to(int count) {
    for (int seen = awake; count > 0 && seen < most_awake;) {
        if (atomic_compare_exchange_weak(&awake, &seen, seen + 1)) {
            sem_post(&wake_calls);
            seen++;
            count--;
        }
    }
}

/* A copy cannot end while a worker that has lost its CPU holds a piece. So near the end a worker
   offers the CPU before each one: if anybody else wants it, the worker loses it now, holding
   nothing. */
static void help_until_idle(void) {
    for (int64_t busy = now_ns(); now_ns() - busy < IDLE_POLL_NS || jobs_are_waiting();) {
        if (!next_job_can_bear_a_stall())
            sched_yield();
        if (jobs_help(ALL_SLOTS, most_awake >= CROWD))
            busy = now_ns();
    }
}

static void *work(void *unused) {
    pthread_setname_np(pthread_self(), "cudart-copy");
    /* A batch thread that wakes displaces nobody, least of all the caller. */
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    for (;;) {
        if (sem_wait(&wake_calls) != 0)
            continue;
        if (stopping)
            return unused;
        wake_up_to(WOKEN_BY_WORKER);
        help_until_idle();
        awake--;
    }
}

/* The caller moves bytes too, so it needs a CPU of its own. */
int workers_allowed(void) {
    const int setting = copy_threads_setting();
    if (setting != SETTING_UNSET)
        return setting;
    const int spare_cpus = usable_cpus() - 1;
    return spare_cpus < DEFAULT_WORKERS ? spare_cpus : DEFAULT_WORKERS;
}

static void start_threads(int wanted) {
    /* Signals meant for the program go to its own threads. A fault on its memory must still reach
       its handler, which may repair the page. */
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    if (started == 0)
        sem_init(&wake_calls, 0, 0);
    while (started < wanted && pthread_create(&threads[started], NULL, work, NULL) == 0)
        started++;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

bool workers_start(int allowed) {
    if (started < allowed) {
        pthread_mutex_lock(&start_lock);
        if (!stopping)
            start_threads(allowed);
        pthread_mutex_unlock(&start_lock);
    }
    most_awake = started < allowed ? started : allowed;
    return started > 0;
}

void workers_wake(void) {
    wake_up_to(WOKEN_BY_CALLER);
}

void workers_stop(void) {
    pthread_mutex_lock(&start_lock);
    stopping = true;
    for (int i = 0; i < started; i++)
        sem_post(&wake_calls);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    pthread_mutex_unlock(&start_lock);
}
