/* Threads that help with the feeds of every device. They never call the driver, so they go on while
   a caller is stuck in it. */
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
    atomic_int started, awake, most_awake;
    atomic_int most_wanted; /* at the last try to start more */
    atomic_bool stopping;
    atomic_uint taken; /* a bit for each feed */
    Feed feeds[MOST_FEEDS];
} Workers;

void workers_init(Workers *workers);
/* How many may work for this thread now, by the setting or else by the CPUs to spare. */
int workers_allowed(int setting);
/* Starts those that are missing. */
void workers_start(Workers *workers, Threads *threads, int allowed);
/* Sets how many may be awake. Returns false if there is none at all. */
bool workers_engage(Workers *workers, int allowed);

/* Returns NULL if every feed is in use. */
Feed *workers_take_feed(Workers *workers);
/* The feed must be closed. */
void workers_give_feed(Workers *workers, const Feed *feed);
bool workers_have_one_feed(const Workers *workers);
/* Call it after opening a feed, and when there is work. They go back to sleep by themselves. */
void workers_wake(Workers *workers);
/* Makes them end. No copy may be in progress. */
void workers_stop(Workers *workers);

#endif
