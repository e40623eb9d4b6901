#include "staging/helper.h"

#include "driver/streams.h"
#include "driver/unobserved.h"
#include "os/clock.h"
#include "wait/pace.h"

#include <sched.h>

enum {
    USUAL_ERRAND_NS = 500000,
    BRIEF_ERRAND_NS = 50000,
    STAND_BY_NS = 100000,
    PATIENCE_NS = 100000000
};

void helper_init(Helper *helper) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_mutex_init(&helper->lock, NULL);
    pthread_cond_init(&helper->posted, NULL);
    pthread_cond_init(&helper->finished, &attributes);
    pthread_condattr_destroy(&attributes);
}

void run_errand(const Errand *errand) {
    Observed observed;
    if (begin_unobserved(&observed) != 0)
        return;
    if (driver.cuCtxPushCurrent(errand->context) == 0) {
        errand->run(errand->data);
        pop_context();
    }
    end_unobserved(&observed);
}

static void await_errand(Helper *helper) {
    if (now_ns() >= helper->stand_by_until_ns) {
        pthread_cond_wait(&helper->posted, &helper->lock);
        return;
    }
    helper->called = false;
    pthread_mutex_unlock(&helper->lock);
    while (!helper->called && now_ns() < helper->stand_by_until_ns)
        sched_yield();
    pthread_mutex_lock(&helper->lock);
}

static void serve(void *data) {
    Helper *helper = data;
    pthread_mutex_lock(&helper->lock);
    while (!helper->closed) {
        Errand *errand = helper->queue;
        if (!errand) {
            await_errand(helper);
            continue;
        }
        helper->queue = errand->next;
        helper->busy = true;
        pthread_mutex_unlock(&helper->lock);
        run_errand(errand);
        pthread_mutex_lock(&helper->lock);
        helper->busy = false;
        errand->pending = false;
        pthread_cond_broadcast(&helper->finished);
    }
    pthread_mutex_unlock(&helper->lock);
}

bool helper_start(Helper *helper, Threads *threads) {
    pthread_mutex_lock(&helper->lock);
    if (!helper->started && !helper->closed)
        helper->started =
            threads_start(threads, (ThreadRole){"cudart-helper", SCHED_OTHER, serve, helper, NULL});
    pthread_mutex_unlock(&helper->lock);
    return helper->started;
}

/* Returns the link that points to the errand or, if it is not queued, the queue's final NULL
   link. */
static Errand **link_to(Helper *helper, const Errand *errand) {
    Errand **link = &helper->queue;
    while (*link && *link != errand)
        link = &(*link)->next;
    return link;
}

void helper_post(Helper *helper, Errand *errand) {
    pthread_mutex_lock(&helper->lock);
    if (!errand->pending && !helper->closed) {
        *link_to(helper, NULL) = errand;
        errand->next = NULL;
        errand->pending = true;
        helper->called = true;
    }
    pthread_mutex_unlock(&helper->lock);
    pthread_cond_signal(&helper->posted);
}

/* A missed signal only means that the errand has to wake the thread itself. */
void helper_stand_by(Helper *helper) {
    helper->stand_by_until_ns = now_ns() + STAND_BY_NS;
    pthread_cond_signal(&helper->posted);
}

/* Most errands finish sooner than this thread could sleep and wake again. */
static void spin_for(const Errand *errand, int64_t limit_ns) {
    for (const int64_t start = now_ns(); errand->pending && now_ns() - start < limit_ns;)
        pause_after(0, PACE_SPIN);
}

void helper_run(Helper *helper, Errand *errand) {
    helper_post(helper, errand);
    spin_for(errand, USUAL_ERRAND_NS);
    pthread_mutex_lock(&helper->lock);
    while (errand->pending)
        pthread_cond_wait(&helper->finished, &helper->lock);
    pthread_mutex_unlock(&helper->lock);
}

static void withdraw(Helper *helper, Errand *errand) {
    Errand **link = link_to(helper, errand);
    if (!*link)
        return;
    *link = errand->next;
    errand->pending = false;
}

static void await_briefly(Helper *helper, const Errand *errand) {
    const int64_t end = now_ns() + PATIENCE_NS;
    const struct timespec deadline = {end / NS_PER_SECOND, end % NS_PER_SECOND};
    while (errand->pending &&
           pthread_cond_timedwait(&helper->finished, &helper->lock, &deadline) == 0)
        continue;
}

void helper_await(Helper *helper, const Errand *errand) {
    spin_for(errand, BRIEF_ERRAND_NS);
    if (!errand->pending)
        return;
    pthread_mutex_lock(&helper->lock);
    await_briefly(helper, errand);
    pthread_mutex_unlock(&helper->lock);
}

void helper_cancel(Helper *helper, Errand *errand) {
    pthread_mutex_lock(&helper->lock);
    withdraw(helper, errand);
    await_briefly(helper, errand);
    pthread_mutex_unlock(&helper->lock);
}

void helper_finish(Helper *helper, Errand *errand) {
    helper_await(helper, errand);
    if (!errand->pending)
        return;
    pthread_mutex_lock(&helper->lock);
    withdraw(helper, errand);
    pthread_mutex_unlock(&helper->lock);
}

bool helper_close(Helper *helper) {
    pthread_mutex_lock(&helper->lock);
    const bool idle = !helper->busy && !helper->queue;
    helper->closed = idle;
    pthread_cond_signal(&helper->posted);
    pthread_mutex_unlock(&helper->lock);
    return idle;
}
