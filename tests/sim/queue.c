/* Runs queued work on threads of its own, a little later than it was asked for. */
#include "model.h"

#include <sys/prctl.h>
#include <time.h>

enum {
    EXECUTORS = 4,
    COPY_LATENCY_NS = 20000
};

_Thread_local bool in_callback;
static Ticket last_ticket;
static Work *pending; /* in the order of submission */

static bool is_legacy(CUstream stream) {
    return stream == stream->context->legacy_stream;
}

static bool are_ordered(CUstream one, CUstream other) {
    return one == other ||
           (one->context == other->context && (is_legacy(one) || is_legacy(other)) &&
            !((one->flags | other->flags) & CU_STREAM_NON_BLOCKING));
}

static bool can_start(const Work *work) {
    for (const Work *earlier = pending; earlier != work; earlier = earlier->next)
        if (are_ordered(earlier->stream, work->stream) || earlier->ticket == work->awaited ||
            (work->awaits_context && earlier->stream->context == work->stream->context))
            return false;
    return !work->running;
}

static char *row_at(Place place, size_t row, size_t height) {
    return place.start + row / height * place.slice_pitch + row % height * place.pitch;
}

/* Small copies take turns, since every staged upload writes the same spare bytes. */
static void move_rows(const Rows *rows) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    const bool is_small = rows->width * rows->height * rows->depth <= SMALL_COPY;
    nanosleep(&(struct timespec){0, COPY_LATENCY_NS}, NULL);
    if (is_small)
        pthread_mutex_lock(&turn);
    for (size_t row = 0; row < rows->height * rows->depth; row++) {
        char *to = row_at(rows->to, row, rows->height);
        if (rows->from.start)
            memmove(to, row_at(rows->from, row, rows->height), rows->width);
        else
            memset(to, rows->value, rows->width);
    }
    if (is_small)
        pthread_mutex_unlock(&turn);
}

static void exchange_signal(const CUstreamBatchMemOpParams *signal, CUcontext context) {
    _Atomic uint32_t *word = (_Atomic uint32_t *)signal->waitValue.address;
    if (setting("SIM_COPIES_RUN_AHEAD", 0) && signal->writeValue.value < 1 << 30)
        return;
    if (signal->operation == CU_STREAM_MEM_OP_WRITE_VALUE_32)
        *word = signal->writeValue.value;
    while (signal->operation == CU_STREAM_MEM_OP_WAIT_VALUE_32 && !context->fault &&
           (int32_t)(*word - signal->waitValue.value) < 0)
        nanosleep(&(struct timespec){0, COPY_LATENCY_NS}, NULL);
}

/* A fault ends the context's work without a trace. */
static void perform(const Work *work) {
    CUcontext context = work->stream->context;
    for (unsigned i = 0; i < work->signal_count && !context->fault; i++)
        exchange_signal(&work->signals[i], context);
    if (work->faults) {
        /* Long enough for the launches after it to be queued. */
        nanosleep(&(struct timespec){0, 100000000}, NULL);
        context->fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    }
    if (context->fault)
        return;
    if (work->delay_ns)
        nanosleep(&(struct timespec){work->delay_ns / 1000000000, work->delay_ns % 1000000000},
                  NULL);
    if (work->rows.height)
        move_rows(&work->rows);
    if (work->host_function)
        work->host_function(work->data);
    if (work->callback)
        work->callback(work->stream, CUDA_SUCCESS, work->data);
}

static void retire(Work *work) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (work->stamped)
        work->stamped->reached_ms = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
    Work **link = &pending;
    while (*link != work)
        link = &(*link)->next;
    *link = work->next;
    free(work->owned);
    free(work);
    pthread_cond_broadcast(&progress);
}

static void *execute(void *unused) {
    in_callback = true;
    prctl(PR_SET_NAME, "simulated");
    pthread_mutex_lock(&big_lock);
    for (;;) {
        Work *work = pending;
        while (work && !can_start(work))
            work = work->next;
        if (!work) {
            pthread_cond_wait(&progress, &big_lock);
            continue;
        }
        work->running = true;
        pthread_mutex_unlock(&big_lock);
        perform(work);
        pthread_mutex_lock(&big_lock);
        retire(work);
    }
    return unused;
}

static void start_executors(void) {
    for (int i = 0; i < EXECUTORS; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, execute, NULL) != 0)
            abort();
        pthread_detach(thread);
    }
}

Ticket enqueue(CUstream stream, Work work) {
    if (last_ticket == 0)
        start_executors();
    work.stream = stream;
    work.ticket = ++last_ticket;
    if (work.stamped)
        work.stamped->ticket = work.ticket;
    Work **link = &pending;
    while (*link)
        link = &(*link)->next;
    *link = memcpy(new_zeroed(sizeof work), &work, sizeof work);
    pthread_cond_broadcast(&progress);
    return work.ticket;
}

bool is_done(Ticket ticket) {
    for (const Work *work = pending; work; work = work->next)
        if (work->ticket == ticket)
            return false;
    return true;
}

bool is_idle(CUstream stream) {
    for (const Work *work = pending; work; work = work->next)
        if (are_ordered(work->stream, stream))
            return false;
    return true;
}

static unsigned spinning_waits;

unsigned sim_spinning_waits(void) {
    LOCKED();
    return spinning_waits;
}

void await(Ticket ticket, bool sleeps) {
    spinning_waits += !sleeps && !is_done(ticket);
    while (!is_done(ticket))
        pthread_cond_wait(&progress, &big_lock);
}

/* A wait covers what was queued before it, and itself orders nothing. */
static void await_earlier(CUcontext context, CUstream stream) {
    const Ticket last = last_ticket;
    for (const Work *work = pending; work && work->ticket <= last;) {
        if (stream ? are_ordered(work->stream, stream) : work->stream->context == context) {
            await(work->ticket, sleeps_in_waits(context));
            work = pending;
        } else {
            work = work->next;
        }
    }
}

void await_stream(CUstream stream) {
    await_earlier(stream->context, stream);
}

void await_context(CUcontext context) {
    await_earlier(context, NULL);
}

unsigned sim_queued_work(void) {
    LOCKED();
    unsigned count = 0;
    for (const Work *work = pending; work; work = work->next)
        count++;
    return count;
}
