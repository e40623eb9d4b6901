#include "staging/workers.h"

#include "os/clock.h"
#include "os/numa.h"
#include "staging/pace.h"

enum {
    CROWD = 6, /* With this many workers, memory bandwidth is the limit. */
    LONGEST_TURN_NS = 500000,
    LONGEST_LATE_TURN_NS = 30000,
    LONGEST_WATCH_SPINNING_NS = 1000000,
    BRIEF_WATCH_NS = 50000, /* Pausing as if for this long gives the shortest sleep. */
    LONGEST_HIRING_NS = 200000,
    /* Waking a thread takes microseconds, so woken workers help to wake the rest. */
    WOKEN_BY_CALLER = 3,
    WOKEN_BY_WORKER = 2
};

enum {
    FREE,
    HELPING,
    KEEPING
};

typedef unsigned long long Mask;

void workers_init(Workers *workers, int numa_node) {
    workers->numa_node = numa_node;
    cpus_of_numa_node(numa_node, &workers->home.cpus);
    pthread_mutex_init(&workers->start_lock, NULL);
}

static int index_of(const Worker *worker) {
    return (int)(worker - worker->team->all);
}

/* Whoever clears a worker's bit has to wake it. */
static bool count_as_awake(Worker *worker) {
    const Mask bit = 1ULL << index_of(worker);
    return worker->team->asleep & bit && atomic_fetch_and(&worker->team->asleep, ~bit) & bit;
}

static void wake_up_to(Workers *workers, int count) {
    for (Mask set = workers->asleep; set && count > 0; set &= set - 1) {
        Worker *worker = &workers->all[__builtin_ctzll(set)];
        if (index_of(worker) < workers->engaged && count_as_awake(worker)) {
            sem_post(&worker->wake_call);
            count--;
        }
    }
}

/* Starts searching after `last`, so that concurrent copies are served round-robin. */
static Worker *find_keeper_with_work(Workers *workers, const Worker *last) {
    const Mask keeping = workers->keeping;
    const Mask later = last ? keeping & ~1ULL << index_of(last) : 0;
    const Mask sets[] = {later, keeping & ~later};
    for (int i = 0; i < 2; i++)
        for (Mask set = sets[i]; set; set &= set - 1)
            if (feed_has_work(&workers->all[__builtin_ctzll(set)].feed))
                return &workers->all[__builtin_ctzll(set)];
    return NULL;
}

static Worker *choose_keeper_to_serve(Worker *self, const Worker *last) {
    if (self->duty == KEEPING)
        return feed_has_work(&self->feed) ? self : NULL;
    return index_of(self) < self->team->engaged && !self->team->hiring
               ? find_keeper_with_work(self->team, last)
               : NULL;
}

static bool copy_a_piece(Worker *self, Worker *keeper, MemoryView *view) {
    int duty = FREE;
    if (keeper != self && !atomic_compare_exchange_strong(&self->duty, &duty, HELPING))
        return false;
    wake_up_to(self->team, WOKEN_BY_WORKER);
    const bool copied = feed_help(&keeper->feed, view, self->team->engaged >= CROWD);
    if (keeper != self)
        self->duty = FREE;
    return copied;
}

/* A caller is blocked in its launch and cannot wake the workers when its graph starts, so its
   keeper watches for that. */
static void watch(Feed *feed, Sighting *last, int64_t now, int64_t idle_ns) {
    feed_watch(feed, last, now);
    if (idle_ns < (feed->sleeps ? WORKERS_STAY_AWAKE_NS : LONGEST_WATCH_SPINNING_NS))
        sched_yield();
    else
        pause_after(feed->sleeps ? idle_ns : BRIEF_WATCH_NS, PACE_SLEEP);
}

/* A worker preempted while it holds a piece stalls the copy, so it yields between pieces. If
   another thread wants the CPU, the worker loses it while holding nothing, and the others do the
   work. */
static void work_until_idle(Worker *self, MemoryView *view) {
    Sighting sighting = {0};
    int64_t busy = now_ns();
    int64_t offered = 0;
    for (Worker *keeper = NULL;;) {
        const int64_t now = now_ns();
        keeper = choose_keeper_to_serve(self, keeper);
        if (!keeper && self->duty == KEEPING) {
            watch(&self->feed, &sighting, now,
                  now - (busy > self->feed.opened_ns ? busy : self->feed.opened_ns));
            offered = now_ns();
            continue;
        }
        if (!keeper && now - busy >= WORKERS_STAY_AWAKE_NS &&
            (now >= self->team->called_until_ns || index_of(self) >= self->team->engaged))
            return;
        if (!keeper ||
            now - offered >
                (feed_can_bear_a_stall(&keeper->feed) ? LONGEST_TURN_NS : LONGEST_LATE_TURN_NS)) {
            sched_yield();
            offered = now_ns();
        }
        if (keeper && copy_a_piece(self, keeper, view))
            busy = now_ns();
    }
}

static void work(void *data) {
    Worker *self = data;
    Workers *workers = self->team;
    MemoryView view = view_of_this_thread();
    for (;;) {
        workers->asleep |= 1ULL << index_of(self);
        if (self->duty != KEEPING || !count_as_awake(self))
            while (sem_wait(&self->wake_call) != 0)
                continue;
        if (workers->stopping)
            return;
        /* Without a time limit, idle workers could keep waking one another. */
        if (now_ns() < workers->called_until_ns)
            wake_up_to(workers, WOKEN_BY_WORKER);
        work_until_idle(self, &view);
    }
}

/* With SCHED_BATCH a waking worker does not preempt other threads, in particular the caller. */
void workers_start(Workers *workers, Threads *threads, int allowed) {
    pthread_mutex_lock(&workers->start_lock);
    if (workers->started == 0)
        workers->home.fewest = allowed;
    for (; workers->started < allowed; workers->started++) {
        Worker *worker = &workers->all[workers->started];
        worker->team = workers;
        sem_init(&worker->wake_call, 0, 0);
        if (!threads_start(threads,
                           (ThreadRole){"cudart-copy", SCHED_BATCH, work, worker, &workers->home}))
            break;
    }
    pthread_mutex_unlock(&workers->start_lock);
}

static Worker *hire_a_free_one(Workers *workers) {
    for (Worker *worker = workers->all; worker < workers->all + workers->started; worker++) {
        int duty = FREE;
        if (worker->duty == FREE && atomic_compare_exchange_strong(&worker->duty, &duty, KEEPING))
            return worker;
    }
    return NULL;
}

/* It takes no worker from the copies in progress, but for the one that it hires. Graphs take turns
   in the device's queues, which leaves about half of the keepers idle, so others stand in. */
Worker *workers_hire(Workers *workers, int engaged) {
    Worker *keeper = hire_a_free_one(workers);
    if (!keeper && workers_copies(workers) < workers->started) {
        workers->hiring++;
        for (const int64_t end = now_ns() + LONGEST_HIRING_NS; !keeper && now_ns() < end;)
            keeper = hire_a_free_one(workers);
        workers->hiring--;
    }
    if (!keeper)
        return NULL;
    const Mask others = atomic_fetch_or(&workers->keeping, 1ULL << index_of(keeper));
    engaged += __builtin_popcountll(others) / 2;
    if (!others || engaged > workers->engaged)
        workers->engaged = engaged;
    return keeper;
}

void workers_wake(Worker *keeper) {
    keeper->team->called_until_ns = now_ns() + WORKERS_STAY_AWAKE_NS;
    if (count_as_awake(keeper))
        sem_post(&keeper->wake_call);
    wake_up_to(keeper->team, WOKEN_BY_CALLER);
}

void workers_dismiss(Worker *keeper) {
    keeper->team->keeping &= ~(1ULL << index_of(keeper));
    keeper->duty = FREE;
}

int workers_copies(const Workers *workers) {
    return __builtin_popcountll(workers->keeping);
}

void workers_stop(Workers *workers) {
    workers->stopping = true;
    for (int i = 0; i < workers->started; i++)
        sem_post(&workers->all[i].wake_call);
}
