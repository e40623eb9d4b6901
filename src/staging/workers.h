/* Worker threads, which do the host side of staged copies for the devices of one NUMA node.
   They never call the driver, so they keep running while the caller is blocked in its launch. */
#ifndef STAGING_WORKERS_H
#define STAGING_WORKERS_H

#include "os/threads.h"
#include "staging/feed.h"
#include "staging/staging.h"

#include <semaphore.h>

enum {
    MOST_FEEDS = 32
};

typedef struct {
    sem_t wake_calls;
    pthread_mutex_t start_lock;
    int numa_node;
    Home home;
    atomic_int started, awake, most_awake;
    atomic_int numbered;               /* those that have taken a place in `pulses` */
    atomic_bool watched;               /* one stays awake for copies that wait for earlier work */
    _Atomic int64_t stand_by_until_ns; /* until then they poll even with nothing to do */
    atomic_int most_wanted;            /* the number requested at the last attempt to start more */
    atomic_bool stopping;
    atomic_uint taken; /* bit mask of the feeds in use */
    Feed feeds[MOST_FEEDS];
    struct {
        alignas(64) _Atomic int64_t ns;
    } pulses[MOST_WORKERS]; /* when each last looked for work, or 0 while it sleeps */
} Workers;

void workers_init(Workers *workers, int numa_node);
/* Starts more worker threads, up to `allowed` in total. */
void workers_start(Workers *workers, Threads *threads, int allowed);
/* Sets how many workers may be awake at once, but takes none from a copy in progress. */
void workers_engage(Workers *workers, int allowed);

/* Returns NULL if every feed is in use. */
Feed *workers_take_feed(Workers *workers);
/* The feed must be closed. */
void workers_give_feed(Workers *workers, const Feed *feed);
int workers_feeds_in_use(const Workers *workers);
/* Returns how many are on a CPU and looking for work right now. */
int workers_running(const Workers *workers);
/* Call after opening a feed. Idle workers go back to sleep on their own. */
void workers_wake(Workers *workers);
/* Wakes the workers for a copy that is expected by this time. */
void workers_stand_by(Workers *workers, int64_t until_ns);
/* Tells the worker threads to exit. No copy may be in progress. */
void workers_stop(Workers *workers);

#endif
