#include "recorder/progress.h"

#include "os/threads.h"
#include "recorder/lanes.h"
#include "recorder/record.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    PAUSE_US = 20000,
    QUESTIONS_IN_A_CALL = 16,
    LONGEST_WAIT_AT_EXIT_SECONDS = 1
};

static pthread_mutex_t asking = PTHREAD_MUTEX_INITIALIZER;
static atomic_int pauses;
static atomic_bool is_started, is_stopped;

/* Relaxed mode keeps a query from invalidating another thread's capture. The caller holds `asking`.
 */
static bool ask(unsigned most) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    bool is_busy = false;
    lock_record();
    Question question = next_question(0);
    unlock_record();
    if (!question.event || pauses > 0 ||
        behind.cuThreadExchangeStreamCaptureMode(&mode) != CUDA_SUCCESS)
        return question.event;
    for (; question.event && most > 0 && pauses == 0; most--) {
        const CUresult answer = behind.cuEventQuery(question.event);
        is_busy |= answer == CUDA_ERROR_NOT_READY;
        lock_record();
        take_answer(question, answer);
        question = next_question(question.lane + (answer == CUDA_ERROR_NOT_READY));
        unlock_record();
    }
    behind.cuThreadExchangeStreamCaptureMode(&mode);
    return is_busy || question.event;
}

bool catch_up(void) {
    if (pthread_mutex_trylock(&asking) != 0)
        return true;
    const bool is_busy = ask(QUESTIONS_IN_A_CALL);
    pthread_mutex_unlock(&asking);
    return is_busy;
}

static void *follow(void *unused) {
    prctl(PR_SET_NAME, "cudart-report");
    for (; !is_stopped; usleep(PAUSE_US)) {
        pthread_mutex_lock(&asking);
        if (!is_stopped)
            ask(MOST_CONTEXTS * CHECKPOINTS_PER_CONTEXT);
        pthread_mutex_unlock(&asking);
    }
    return unused;
}

/* It runs before the driver's own exit handler, which must not meet a query. The thread may have
   called exit from a signal handler, with one of our locks held. */
static void stop_at_exit(void) {
    struct timespec limit = {0};
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += LONGEST_WAIT_AT_EXIT_SECONDS;
    const bool is_locked = is_started && pthread_mutex_timedlock(&asking, &limit) == 0;
    if (is_locked && is_record_free(&limit))
        ask(UINT_MAX);
    is_stopped = true;
    if (is_locked)
        pthread_mutex_unlock(&asking);
}

bool start_following(void) {
    pthread_t thread;
    sigset_t previous;
    if (atomic_exchange(&is_started, true))
        return true;
    block_signals(&previous);
    is_started = atexit(stop_at_exit) == 0 && pthread_create(&thread, NULL, follow, NULL) == 0 &&
                 pthread_detach(thread) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return is_started;
}

void pause_following(void) {
    pauses++;
    pthread_mutex_lock(&asking);
    pthread_mutex_unlock(&asking);
}

void resume_following(void) {
    pauses--;
}

void forget_follower(void) {
    pthread_mutex_init(&asking, NULL);
    pauses = 0;
    is_started = is_stopped = false;
}
