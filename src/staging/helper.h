/* A helper thread makes the driver calls that set staging up. They wait for every pageable copy in
   progress, which the caller's own copy would not. Their small allocations would also keep the
   caller's heap from shrinking. */
#ifndef STAGING_HELPER_H
#define STAGING_HELPER_H

#include "os/threads.h"
#include "staging/chain.h"

#include <semaphore.h>
#include <stdatomic.h>

enum {
    MOST_WISHES = 16
};

typedef void Grant(void *data, const Plan *plan);

typedef struct {
    pthread_mutex_t lock;
    sem_t posted;
    Grant *grant;
    void *data;
    Plan wishes[MOST_WISHES]; /* the first is being granted */
    atomic_int pending;
    atomic_bool overdue; /* a wait has run out, and no wish has found the helper idle since */
    atomic_bool started;
    atomic_bool closed; /* it grants no more wishes */
} Helper;

void helper_init(Helper *helper);
/* Starts the thread unless it is already running. */
bool helper_start(Helper *helper, Threads *threads, Grant *grant, void *data);
/* Asks for a graph for the plan, unless `most_alike` such wishes are pending. Returns false if the
   helper is closed. */
bool helper_post(Helper *helper, const Plan *plan, unsigned most_alike);
/* Returns false if the helper is not idle by then. It takes no lock, so an exit from a signal
   handler may call it. */
bool helper_await(Helper *helper, int64_t patience_ns);
/* Tells the thread to exit. It must be idle. */
void helper_stop(Helper *helper);

#endif
