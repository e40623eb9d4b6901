#include "staging/workers.h"

#include "os/clock.h"
#include "os/numa.h"
#include "wait/pace.h"

enum {
    CROWD = 6, /* With this many workers, memory bandwidth is the limit. */
    IDLE_POLL_NS = 100000,
    LONGEST_TURN_NS = 500000,
    LONGEST_LATE_TURN_NS = 30000,
    LONGEST_PULSE_NS = 30000,
    LONGEST_WATCH_SPINNING_NS = 1000000,
    BRIEF_WATCH_NS = 50000, /* Pausing as if for this long gives the shortest sleep. */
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

/* Returns false if as many are awake as may be. */
static bool count_as_awake(Workers *workers) {
    for (int seen = workers->awake; seen < workers->most_awake;)
        if (atomic_compare_exchange_weak(&workers->awake, &seen, seen + 1))
            return true;
    return false;
}

static void wake_up_to(Workers *workers, int count) {
    for (; count > 0 && count_as_awake(workers); count--)
        sem_post(&workers->wake_calls);
}

static bool is_open(const Feed *feed) {
    return feed->progress != NULL;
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

static bool leaves_as_surplus(Workers *workers) {
    int awake = workers->awake;
    return awake > workers->most_awake &&
           atomic_compare_exchange_strong(&workers->awake, &awake, awake - 1);
}

static bool has_had_its_turn(const Feed *feed, int64_t running_ns) {
    return running_ns > (feed_can_bear_a_stall(feed) ? LONGEST_TURN_NS : LONGEST_LATE_TURN_NS);
}

/* A caller is blocked in its launch and cannot wake the workers when its graph starts, so one of
   them watches for that. Returns true if there is work. */
static bool watch(Workers *workers) {
    const int64_t start = now_ns();
    while (find_feed(workers, is_open, NULL) && !atomic_exchange(&workers->watched, true)) {
        bool sleeps = true;
        const int64_t now = now_ns();
        for (unsigned set = workers->taken; set; set &= set - 1) {
            Feed *feed = &workers->feeds[__builtin_ctz(set)];
            sleeps &= feed->sleeps;
            feed_watch(feed, now);
        }
        if (sleeps)
            pause_after(now - start, PACE_SLEEP);
        else
            pause_after(BRIEF_WATCH_NS,
                        now - start < LONGEST_WATCH_SPINNING_NS ? PACE_YIELD : PACE_SLEEP);
        workers->watched = false;
        if (find_feed(workers, feed_has_work, NULL) || now < workers->stand_by_until_ns)
            return true;
    }
    return false;
}

/* A worker preempted while it holds a piece stalls the copy, so it yields between pieces. If
   another thread wants the CPU, the worker loses it while holding nothing, and the others do the
   work. It no longer counts as awake when this returns. */
static void help_until_idle(Workers *workers, MemoryView *view, _Atomic int64_t *pulse) {
    int64_t busy = now_ns();
    int64_t offered = 0;
    for (Feed *feed = NULL; !leaves_as_surplus(workers);) {
        const int64_t now = now_ns();
        atomic_store_explicit(pulse, now, memory_order_relaxed);
        feed = find_feed(workers, feed_has_work, feed);
        if (!feed && now - busy >= IDLE_POLL_NS && now >= workers->stand_by_until_ns) {
            workers->awake--;
            return;
        }
        if (!feed || has_had_its_turn(feed, now - offered)) {
            sched_yield();
            offered = now_ns();
        }
        if (feed)
            wake_up_to(workers, WOKEN_BY_WORKER);
        if (feed && feed_help(feed, view, workers->most_awake >= CROWD))
            busy = now_ns();
    }
}

static void work(void *data) {
    Workers *workers = data;
    MemoryView view = view_of_this_thread();
    _Atomic int64_t *pulse = &workers->pulses[workers->numbered++].ns;
    for (;;) {
        if (sem_wait(&workers->wake_calls) != 0)
            continue;
        if (workers->stopping)
            return;
        /* Without a time limit, idle workers could keep waking one another. */
        if (now_ns() < workers->stand_by_until_ns)
            wake_up_to(workers, WOKEN_BY_WORKER);
        do {
            help_until_idle(workers, &view, pulse);
            *pulse = 0;
        } while (watch(workers) && count_as_awake(workers));
    }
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

void workers_engage(Workers *workers, int allowed) {
    const int started = workers->started;
    const int wanted = started < allowed ? started : allowed;
    const int before = workers->most_awake;
    if (wanted > before || (wanted < before && workers->taken == 0))
        workers->most_awake = wanted;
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

int workers_feeds_in_use(const Workers *workers) {
    return __builtin_popcount(workers->taken);
}

int workers_running(const Workers *workers) {
    const int64_t now = now_ns();
    int running = 0;
    for (int worker = 0; worker < workers->started; worker++)
        running += now - workers->pulses[worker].ns < LONGEST_PULSE_NS;
    return running;
}

void workers_wake(Workers *workers) {
    const int64_t until_ns = now_ns() + IDLE_POLL_NS;
    if (workers->stand_by_until_ns < until_ns)
        workers->stand_by_until_ns = until_ns;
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
