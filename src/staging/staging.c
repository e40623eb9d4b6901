#include "staging/staging.h"

#include "driver/unobserved.h"
#include "os/clock.h"
#include "os/pages.h"
#include "staging/engine.h"

#include <sys/mman.h>

enum {
    /* The least charge for failed checks, so that few medium copies repeat them. */
    REFUSAL_NS = 40000,
    LONGEST_POPULATING_NS = 800000,
    LONGEST_WAIT_FOR_HELPER_NS = 2000000000
};

/* Present only in a program built with LeakSanitizer. */
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);

/* Uses mmap, so that the many pages a program never touches cost nothing. */
Staging *staging_create(int device_count) {
    const size_t size = sizeof(Staging) + (size_t)device_count * sizeof(StagingDevice);
    Staging *staging = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (staging == MAP_FAILED)
        return NULL;
    /* LeakSanitizer does not scan mappings, and would report what this one points to as leaks. */
    if (__lsan_register_root_region)
        __lsan_register_root_region(staging, size);
    staging->device_count = device_count;
    threads_init(&staging->threads);
    pthread_mutex_init(&staging->lock, NULL);
    for (int ordinal = 0; ordinal < device_count; ordinal++) {
        staging->devices[ordinal].staging = staging;
        staging->devices[ordinal].ordinal = ordinal;
    }
    return staging;
}

/* No counter records why a medium copy fell back. */
static void count(const Transfer *transfer, Route route) {
    const size_t size = volume_of(transfer->box);
    if (size >= SMALLEST_RING_COPY)
        counter_add(route, 1);
    if (route == RING_COPIES && size < SMALLEST_RING_COPY)
        counter_add(MEDIUM_COPIES, 1);
    else if (route == RING_COPIES && transfer->status == 0)
        counter_add(RING_BYTES, size);
}

/* The query would invalidate another thread's global capture, unless the mode is relaxed. */
static bool is_idle(CUstream stream) {
    Observed observed;
    if (begin_unobserved(&observed) != 0)
        return false;
    const bool idle = bare.cuStreamQuery(stream) == CUDA_SUCCESS;
    end_unobserved(&observed);
    return idle;
}

/* Disables cancellation: a copy is not a cancellation point, and a thread cancelled during one
   would never release its slots. */
static Outcome attempt(Staging *staging, const Copy *copy) {
    Transfer transfer = {.box = copy->box, .ordering = copy->ordering};
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    const Route route = admit(staging, copy, &transfer);
    count(&transfer, route == RING_COPIES ? transfer_run(&transfer) : route);
    transfer.job.found_idle = route == BYPASS_CROWDED &&
                              transfer.job.bytes >= SMALLEST_KEPT_ON_A_SLOW_LINK &&
                              is_idle(copy->ordering.stream);
    pthread_setcancelstate(cancel_state, NULL);
    return (Outcome){transfer.handled, transfer.status,
                     transfer.job.workers > 0 ? &transfer.device->model : NULL, transfer.job};
}

static Outcome attempt_medium(Staging *staging, const Copy *copy) {
    Outcome fallback = {0};
    if (!may_stage_medium_copy(staging, copy, &fallback))
        return fallback;
    const Outcome outcome = attempt(staging, copy);
    if (outcome.handled)
        return outcome;
    if (fallback.model) {
        const int64_t now = now_ns();
        const int64_t lost = outcome.job.start_ns ? now - outcome.job.start_ns : 0;
        model_charge(fallback.model, fallback.job, lost > REFUSAL_NS ? lost : REFUSAL_NS);
        fallback.job.start_ns = now;
    }
    return fallback;
}

/* The driver's download takes a fault for each untouched page, which costs more than faulting them
   in at once. It must still enter its stream within a millisecond. */
static void prepare_destination(const Copy *copy, const CostModel *model) {
    const size_t size = volume_of(copy->box);
    if ((model && size < SMALLEST_RING_COPY && !model_expects_faults(model)) ||
        span_of(copy->to, copy->box) != size || !would_fault(copy->to.start + size / 2, true))
        return;
    counter_add(DOWNLOADS_POPULATED, 1);
    populate_for(LONGEST_POPULATING_NS, copy->to.start, size);
}

Outcome staging_copy(Staging *staging, const Copy *copy) {
    const Outcome outcome = volume_of(copy->box) >= SMALLEST_RING_COPY
                                ? attempt(staging, copy)
                                : attempt_medium(staging, copy);
    if (!outcome.handled && outcome.job.bytes > 0 && !outcome.job.upload &&
        settings.copy_threads != 0)
        prepare_destination(copy, outcome.model);
    return outcome;
}

void staging_note_fallback(const Outcome *outcome) {
    model_note_driver(outcome->model, outcome->job, now_ns());
}

/* The helper does it, since destroying a graph waits for every pageable copy in the context. While
   there is one, the context is not about to end. */
void staging_leave(Staging *staging, CUcontext context, bool surely) {
    for (int i = 0; context && i < staging->device_count * CONTEXTS_PER_DEVICE; i++) {
        Pool *pool = pool_at(staging, i);
        if (pool->context == context && pool->helper.started &&
            helper_post(&pool->helper, &(Plan){0}, 1) && (surely || !pool->helper.overdue))
            helper_await(&pool->helper, surely ? LONGEST_WAIT_FOR_HELPER_NS : PATIENCE_NS);
    }
}

/* The Staging struct is not freed. At exit another thread may be starting a copy, and must find
   every slot taken. */
void staging_close(Staging *staging) {
    const int pools = staging->device_count * CONTEXTS_PER_DEVICE;
    for (int i = 0; i < pools; i++)
        if (!slots_lock(&pool_at(staging, i)->slots) ||
            !helper_await(&pool_at(staging, i)->helper, LONGEST_WAIT_FOR_HELPER_NS))
            return;
    for (int i = 0; i < pools; i++)
        helper_stop(&pool_at(staging, i)->helper);
    for (int ordinal = 0; ordinal < staging->device_count; ordinal++)
        workers_stop(&staging->devices[ordinal].own_workers);
    threads_join(&staging->threads);
    cpu_budget_close();
    for (int i = 0; i < pools; i++)
        pool_release(pool_at(staging, i));
}
