#include "staging/helper.h"

#include "os/clock.h"
#include "staging/pace.h"

enum {
    USUAL_WISH_NS = 500000 /* Most are granted sooner than a thread could sleep and wake again. */
};

void helper_init(Helper *helper) {
    pthread_mutex_init(&helper->lock, NULL);
    sem_init(&helper->posted, 0, 0);
}

static void serve(void *data) {
    Helper *helper = data;
    for (;;) {
        if (sem_wait(&helper->posted) != 0)
            continue;
        if (helper->pending == 0)
            return;
        if (!helper->closed)
            helper->grant(helper->data, &helper->wishes[0]);
        pthread_mutex_lock(&helper->lock);
        for (int i = 1; i < helper->pending; i++)
            helper->wishes[i - 1] = helper->wishes[i];
        helper->pending--;
        pthread_mutex_unlock(&helper->lock);
    }
}

bool helper_start(Helper *helper, Threads *threads, Grant *grant, void *data) {
    pthread_mutex_lock(&helper->lock);
    if (!helper->started && !helper->closed) {
        helper->grant = grant;
        helper->data = data;
        helper->started =
            threads_start(threads, (ThreadRole){"cudart-helper", SCHED_OTHER, serve, helper, NULL});
    }
    pthread_mutex_unlock(&helper->lock);
    return helper->started;
}

bool helper_post(Helper *helper, const Plan *plan, unsigned most_alike) {
    unsigned alike = 0;
    pthread_mutex_lock(&helper->lock);
    const bool is_open = !helper->closed;
    for (int i = 0; i < helper->pending; i++)
        alike += spare_chunks(&helper->wishes[i], plan) == 0;
    if (is_open && helper->pending < MOST_WISHES && alike < most_alike) {
        if (helper->pending == 0)
            helper->overdue = false;
        helper->wishes[helper->pending] = *plan;
        helper->pending++;
        sem_post(&helper->posted);
    }
    pthread_mutex_unlock(&helper->lock);
    return is_open;
}

bool helper_await(Helper *helper, int64_t patience_ns) {
    const int64_t start = now_ns();
    for (int64_t waited = 0; helper->pending; waited = now_ns() - start) {
        if (waited >= patience_ns) {
            helper->overdue = true;
            return false;
        }
        pause_after(waited / 8, waited < USUAL_WISH_NS ? PACE_YIELD : PACE_SLEEP);
    }
    return true;
}

void helper_stop(Helper *helper) {
    if (helper->started)
        sem_post(&helper->posted);
}
