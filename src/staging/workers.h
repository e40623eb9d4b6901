/* Worker threads, which do the host side of staged copies for the devices of one NUMA node. They
   never call the driver, so they keep running while the caller is blocked in its launch.

   Each copy hires one as its keeper, which serves that copy alone. So a copy goes on even if all
   the others are stuck in another's page faults. The rest help wherever there is work. */
#ifndef STAGING_WORKERS_H
#define STAGING_WORKERS_H

#include "os/threads.h"
#include "staging/feed.h"
#include "staging/staging.h"

#include <semaphore.h>

typedef struct Workers Workers;

typedef struct {
    Feed feed; /* of the copy that it keeps */
    alignas(64) atomic_int duty;
    Workers *team;
    sem_t wake_call;
} Worker;

struct Workers {
    pthread_mutex_t start_lock;
    int numa_node;
    Home home;
    atomic_int started;
    atomic_int engaged;              /* only the first so many help with others' copies */
    atomic_int hiring;               /* copies that are waiting for one to finish its piece */
    atomic_ullong keeping, asleep;   /* bit masks */
    _Atomic int64_t called_until_ns; /* until then, each that wakes up wakes more */
    atomic_bool stopping;
    Worker all[MOST_WORKERS];
};

void workers_init(Workers *workers, int numa_node);
/* Starts more worker threads, up to `allowed` in total. */
void workers_start(Workers *workers, Threads *threads, int allowed);
/* Returns NULL if none is free. `engaged` is how many should work on the copy in all. */
Worker *workers_hire(Workers *workers, int engaged);
/* Call after opening the keeper's feed. Idle workers go back to sleep on their own. */
void workers_wake(Worker *keeper);
/* Its feed must be closed. */
void workers_dismiss(Worker *keeper);
int workers_copies(const Workers *workers);
/* Tells the worker threads to exit. No copy may be in progress. */
void workers_stop(Workers *workers);

#endif
