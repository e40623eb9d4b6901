/* One helper thread per device pins memory and builds graphs for staged copies ("errands"). There
   are two reasons. The driver's small allocations would keep the caller's heap from shrinking. And
   those calls wait for every pageable copy in progress, which the caller's own copy would not. */
#ifndef STAGING_HELPER_H
#define STAGING_HELPER_H

#include "driver/driver.h"
#include "os/threads.h"

#include <stdatomic.h>

/* It must stay valid as long as the helper does, since its caller may stop waiting for it. */
typedef struct Errand {
    void (*run)(void *data); /* runs with `context` current, invisible to stream capture */
    void *data;
    CUcontext context;
    atomic_bool pending; /* queued or running; every field changes under the helper's lock */
    struct Errand *next;
} Errand;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    Errand *queue;
    _Atomic pthread_t thread;
    bool closed, busy;
    atomic_bool overdue; /* a caller has given up waiting, and no errand has finished since */
    atomic_bool started;
} Helper;

void helper_init(Helper *helper);
/* Starts the thread unless it is already running. */
bool helper_start(Helper *helper, Threads *threads);
/* Queues the errand. Returns false if it is already pending. */
bool helper_post(Helper *helper, Errand *errand, void (*run)(void *), void *data,
                 CUcontext context);
/* Returns false if the errand is still pending after that long, or the helper is overdue. */
bool helper_await(Helper *helper, const Errand *errand, int64_t patience_ns);
/* Removes the errand from the queue, unless it has begun. */
void helper_withdraw(Helper *helper, Errand *errand);
/* Tells the thread to exit. If it has work, does nothing and returns false. */
bool helper_close(Helper *helper);
/* Does an errand's work on the calling thread. */
void run_unobserved(void (*run)(void *), void *data, CUcontext context);

#endif
