#include "staging/helper.h"

#include "driver/streams.h"
#include "driver/unobserved.h"
#include "os/clock.h"
#include "wait/pace.h"

enum {
    USUAL_ERRAND_NS = 500000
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

void run_unobserved(void (*run)(void *), void *data, CUcontext context) {
    Observed observed;
    if (begin_unobserved(&observed) != 0)
        return;
    if (driver.cuCtxPushCurrent(context) == 0) {
        run(data);
        pop_context();
    }
    end_unobserved(&observed);
}

static void serve(void *data) {
    Helper *helper = data;
    helper->thread = pthread_self();
    pthread_mutex_lock(&helper->lock);
    while (!helper->closed) {
        Errand *errand = helper->queue;
        if (!errand) {
            pthread_cond_wait(&helper->posted, &helper->lock);
            continue;
        }
        helper->queue = errand->next;
        helper->busy = true;
        pthread_mutex_unlock(&helper->lock);
        run_unobserved(errand->run, errand->data, errand->context);
        pthread_mutex_lock(&helper->lock);
        helper->busy = helper->overdue = false;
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

bool helper_post(Helper *helper, Errand *errand, void (*run)(void *), void *data,
                 CUcontext context) {
    pthread_mutex_lock(&helper->lock);
    const bool is_new = !errand->pending;
    if (is_new && !helper->closed) {
        *link_to(helper, NULL) = errand;
        errand->run = run;
        errand->data = data;
        errand->context = context;
        errand->next = NULL;
        errand->pending = true;
    }
    pthread_mutex_unlock(&helper->lock);
    pthread_cond_signal(&helper->posted);
    return is_new;
}

bool helper_await(Helper *helper, const Errand *errand, int64_t patience_ns) {
    const int64_t start = now_ns();
    const int64_t end = start + patience_ns;
    const struct timespec deadline = {end / NS_PER_SECOND, end % NS_PER_SECOND};
    /* Most errands finish sooner than this thread could sleep and wake again. */
    while (errand->pending && !helper->overdue && now_ns() - start < USUAL_ERRAND_NS)
        pause_after(0, PACE_SPIN);
    pthread_mutex_lock(&helper->lock);
    while (errand->pending && !helper->overdue)
        if (pthread_cond_timedwait(&helper->finished, &helper->lock, &deadline) != 0)
            break;
    const bool finished = !errand->pending;
    if (!finished && helper->busy)
        helper->overdue = true;
    pthread_mutex_unlock(&helper->lock);
    return finished;
}

void helper_withdraw(Helper *helper, Errand *errand) {
    pthread_mutex_lock(&helper->lock);
    Errand **link = link_to(helper, errand);
    if (*link) {
        *link = errand->next;
        errand->pending = false;
    }
    pthread_mutex_unlock(&helper->lock);
    pthread_cond_broadcast(&helper->finished);
}

bool helper_close(Helper *helper) {
    pthread_mutex_lock(&helper->lock);
    const bool idle = !helper->busy && !helper->queue;
    helper->closed = idle;
    pthread_cond_signal(&helper->posted);
    pthread_mutex_unlock(&helper->lock);
    return idle;
}
