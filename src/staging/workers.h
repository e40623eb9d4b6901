/* Worker threads, which do the host side of staged copies for the devices of one NUMA node.
   They never call the driver, so they keep running while a caller is blocked in it. */
#ifndef STAGING_WORKERS_H
#define STAGING_WORKERS_H

#include "os/threads.h"
#include "staging/feed.h"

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
    atomic_int polling;                /* those of the awake ones that have begun to run */
    _Atomic int64_t stand_by_until_ns; /* until then they poll even with nothing to do */
    atomic_int most_wanted;            /* the number requested at the last attempt to start more */
    atomic_bool stopping;
    atomic_uint taken; /* bit mask of the feeds in use */
    Feed feeds[MOST_FEEDS];
} Workers;

void workers_init(Workers *workers, int numa_node);
/* Returns how many workers the calling thread may use: the setting, or by default the spare
   CPUs. */
int workers_allowed(int setting);
/* Starts more worker threads, up to `allowed` in total. */
void workers_start(Workers *workers, Threads *threads, int allowed);
/* Sets how many workers may be awake at once, but takes none from a copy in progress. Returns false
   if none has been started. */
bool workers_engage(Workers *workers, int allowed);

/* Returns NULL if every feed is in use. */
Feed *workers_take_feed(Workers *workers);
/* The feed must be closed. */
void workers_give_feed(Workers *workers, const Feed *feed);
bool workers_have_one_feed(const Workers *workers);
/* Call after opening a feed, and whenever it has work. Idle workers go back to sleep on their
   own. */
void workers_wake(Workers *workers);
/* Wakes the workers for a copy that is expected by this time. */
void workers_stand_by(Workers *workers, int64_t until_ns);
/* Tells the worker threads to exit. No copy may be in progress. */
void workers_stop(Workers *workers);

#endif
