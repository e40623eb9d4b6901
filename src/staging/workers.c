#include "staging/workers.h"

#include "os/clock.h"
#include "os/numa.h"

enum {
    DEFAULT_WORKERS = 8,
    CROWD = 6, /* With this many workers, memory bandwidth is the limit. */
    IDLE_POLL_NS = 100000,
    LONGEST_TURN_NS = 500000,
    LONGEST_LATE_TURN_NS = 30000,
    UNATTENDED_NAP_NS = 500000,
    ATTENDED_NAP_NS = 10000000,
    /* Waking a thread takes microseconds, so woken workers help to wake the rest. */
    WOKEN_BY_CALLER = 4,
    WOKEN_BY_WORKER = 2
};

void workers_init(Workers *workers, int numa_node) {
    workers->numa_node = numa_node;
    cpus_of_numa_node(numa_node, &workers->home.cpus);
    sem_init(&workers->wake_calls, 0, 0);
    pthread_mutex_init(&workers->start_lock, NULL);
}

static void wake_up_to(Workers *workers, int count) {
    for (int seen = workers->awake; count > 0 && seen < workers->most_awake;) {
        if (atomic_compare_exchange_weak(&workers->awake, &seen, seen + 1)) {
            sem_post(&workers->wake_calls);
            seen++;
            count--;
        }
    }
}

static bool is_open(const Feed *feed) {
    return feed->progress != NULL;
}

static bool is_unattended(const Feed *feed) {
    return is_open(feed) && !feed->attended;
}

/* Starts searching after `last`, so that concurrent copies are served round-robin. */
static Feed *find_feed(Workers *workers, bool (*wanted)(const Feed *), const Feed *last) {
    const unsigned taken = workers->taken;
    const unsigned later = last ? taken & ~1U << (last - workers->feeds) : 0;
    const unsigned sets[] = {later, taken & ~later};
    for (int i = 0; i < 2; i++)
        for (unsigned set = sets[i]; set; set &= set - 1)
            if (wanted(&workers->feeds[__builtin_ctz(set)]))
                return &workers->feeds[__builtin_ctz(set)];
    return NULL;
}

/* Workers poll longer while a caller is blocked in its launch, since it cannot wake them between
   chunks. */
static int64_t idle_patience(Workers *workers) {
    return find_feed(workers, is_unattended, NULL) ? UNATTENDED_NAP_NS : IDLE_POLL_NS;
}

static bool leaves_as_surplus(Workers *workers) {
    int awake = workers->awake;
    return awake > workers->most_awake &&
           atomic_compare_exchange_strong(&workers->awake, &awake, awake - 1);
}

static bool has_had_its_turn(const Feed *feed, int64_t running_ns) {
    return feed->attended &&
           running_ns > (feed_can_bear_a_stall(feed) ? LONGEST_TURN_NS : LONGEST_LATE_TURN_NS);
}

/* A worker preempted while it holds a piece stalls the copy, so it yields between pieces. If
   another thread wants the CPU, the worker loses it while holding nothing, and the caller does the
   work. It no longer counts as awake when this returns. */
static void help_until_idle(Workers *workers, MemoryView *view) {
    int64_t busy = now_ns();
    int64_t offered = 0;
    for (Feed *feed = NULL; !leaves_as_surplus(workers);) {
        const int64_t now = now_ns();
        feed = find_feed(workers, feed_has_work, feed);
        if (!feed && now - busy >= idle_patience(workers) && now >= workers->stand_by_until_ns) {
            workers->awake--;
            return;
        }
        if (!feed || has_had_its_turn(feed, now - offered)) {
            sched_yield();
            offered = now_ns();
        }
        if (feed && feed_help(feed, view, workers->most_awake >= CROWD))
            busy = now_ns();
    }
}

/* While any feed is open, sleeping workers also wake periodically to look for work: a caller cannot
   wake them while it is blocked in the launch or running a signal handler. */
static bool await_wake_call(Workers *workers) {
    struct timespec end;
    if (!find_feed(workers, is_open, NULL))
        return sem_wait(&workers->wake_calls) == 0;
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_nsec += find_feed(workers, is_unattended, NULL) ? UNATTENDED_NAP_NS : ATTENDED_NAP_NS;
    end = (struct timespec){end.tv_sec + end.tv_nsec / NS_PER_SECOND, end.tv_nsec % NS_PER_SECOND};
    if (sem_timedwait(&workers->wake_calls, &end) == 0)
        return true;
    if (find_feed(workers, feed_has_work, NULL))
        wake_up_to(workers, 1);
    return false;
}

static void work(void *data) {
    Workers *workers = data;
    MemoryView view = view_of_this_thread();
    for (;;) {
        if (!await_wake_call(workers))
            continue;
        if (workers->stopping)
            return;
        wake_up_to(workers, WOKEN_BY_WORKER);
        workers->polling++;
        help_until_idle(workers, &view);
        workers->polling--;
    }
}

/* The calling thread copies too, so one CPU is left for it. */
int workers_allowed(int setting) {
    if (setting >= 0)
        return setting;
    const int spare_cpus = usable_cpus() - 1;
    return spare_cpus < DEFAULT_WORKERS ? spare_cpus : DEFAULT_WORKERS;
}

/* With SCHED_BATCH a waking worker does not preempt other threads, in particular the caller. */
void workers_start(Workers *workers, Threads *threads, int allowed) {
    const ThreadRole role = {"cudart-copy", SCHED_BATCH, work, workers, &workers->home};
    pthread_mutex_lock(&workers->start_lock);
    if (workers->started == 0)
        workers->home.fewest = allowed;
    while (workers->started < allowed && threads_start(threads, role))
        workers->started++;
    pthread_mutex_unlock(&workers->start_lock);
}

bool workers_engage(Workers *workers, int allowed) {
    const int started = workers->started;
    const int wanted = started < allowed ? started : allowed;
    const int before = workers->most_awake;
    if (wanted > before || (wanted < before && workers->taken == 0))
        workers->most_awake = wanted;
    return started > 0;
}

Feed *workers_take_feed(Workers *workers) {
    for (unsigned taken = workers->taken; ~taken;) {
        const int feed = __builtin_ctz(~taken);
        if (atomic_compare_exchange_weak(&workers->taken, &taken, taken | 1U << feed))
            return &workers->feeds[feed];
    }
    return NULL;
}

void workers_give_feed(Workers *workers, const Feed *feed) {
    workers->taken &= ~(1U << (feed - workers->feeds));
}

bool workers_have_one_feed(const Workers *workers) {
    return __builtin_popcount(workers->taken) == 1;
}

void workers_wake(Workers *workers) {
    wake_up_to(workers, WOKEN_BY_CALLER);
}

/* The caller gains nothing yet, so it pays for waking only one. */
void workers_stand_by(Workers *workers, int64_t until_ns) {
    workers->stand_by_until_ns = until_ns;
    wake_up_to(workers, 1);
}

void workers_stop(Workers *workers) {
    workers->stopping = true;
    for (int i = 0; i < workers->started; i++)
        sem_post(&workers->wake_calls);
}
