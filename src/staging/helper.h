/* A thread for each device that makes the engine's driver calls, all but the launch. There are two
   reasons. The driver's small allocations would keep the caller's heap from shrinking. And once a
   copy is launched, another thread may hold the driver's lock while it waits for the caller. */
#ifndef STAGING_HELPER_H
#define STAGING_HELPER_H

#include "driver/driver.h"
#include "os/threads.h"

#include <stdatomic.h>

typedef struct Errand {
    void (*run)(void *data); /* with the context current, and unseen by any capture */
    void *data;
    CUcontext context;
    atomic_bool pending; /* queued or running; this and the link change under the helper's lock */
    struct Errand *next;
} Errand;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    Errand *queue;
    bool busy, closed;
    atomic_bool started;
} Helper;

void helper_init(Helper *helper);
/* Starts the thread unless it is running. */
bool helper_start(Helper *helper, Threads *threads);
/* Has the errand run, and waits for it. A failure may leave it not run. */
void helper_run(Helper *helper, Errand *errand);

/* Does nothing if the errand is still pending. It must stay valid for as long as the helper. */
void helper_post(Helper *helper, Errand *errand);
/* Drops the errand if it has not begun, and else waits for it for a bounded time. */
void helper_cancel(Helper *helper, Errand *errand);
/* Sees that a posted errand is done, unless the helper stays stuck in the driver. */
void helper_finish(Helper *helper, Errand *errand);

/* Makes the thread end. Returns false, and does not, if it has work. */
bool helper_close(Helper *helper);
/* Runs an errand on the calling thread. */
void run_errand(const Errand *errand);

#endif
