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
    _Atomic int64_t stand_by_until_ns; /* until then it polls for an errand instead of sleeping */
    bool closed;
    atomic_bool called; /* an errand was posted while it polled */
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
/* The same, but an errand that has not begun by then is dropped. */
void helper_finish(Helper *helper, Errand *errand);
/* Wakes the thread for an errand that is about to be posted. */
void helper_stand_by(Helper *helper);

/* Tells the thread to exit. If it has work, does nothing and returns false. */
bool helper_close(Helper *helper);
/* Runs an errand on the calling thread. */
void run_errand(const Errand *errand);

#endif
