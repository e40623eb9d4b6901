/* One helper thread per device makes driver calls ("errands") for staged copies, though never the
   launch. There are two reasons. The driver's small allocations would keep the caller's heap from
   shrinking. And after the launch, another thread may hold the driver's lock while it waits for the
   copy, so a driver call by the caller could deadlock. */
#ifndef STAGING_HELPER_H
#define STAGING_HELPER_H

#include "driver/driver.h"
#include "os/threads.h"

#include <stdatomic.h>

typedef struct Errand {
    void (*run)(void *data); /* runs with `context` current, invisible to stream capture */
    void *data;
    CUcontext context;
    atomic_bool pending; /* queued or running; this and `next` change under the helper's lock */
    struct Errand *next;
} Errand;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    Errand *queue;
    bool closed;
    atomic_bool busy, started;
} Helper;

void helper_init(Helper *helper);
/* Starts the thread unless it is already running. */
bool helper_start(Helper *helper, Threads *threads);
/* Runs the errand on the helper thread and waits for it. After a failure it may not have run. */
void helper_run(Helper *helper, Errand *errand);

/* Queues the errand, unless it is already pending. It must stay valid as long as the helper
   does. */
void helper_post(Helper *helper, Errand *errand);
/* Removes the errand from the queue or, if it is already running, waits for it with a timeout. */
void helper_cancel(Helper *helper, Errand *errand);
/* Waits for a posted errand, which stays queued if that times out. */
void helper_await(Helper *helper, const Errand *errand);
/* Waits for a posted errand to complete. Times out if the helper thread is stuck in the driver. */
void helper_finish(Helper *helper, Errand *errand);

/* Tells the thread to exit. If it has work, does nothing and returns false. */
bool helper_close(Helper *helper);
/* Runs an errand on the calling thread. */
void run_errand(const Errand *errand);

#endif
