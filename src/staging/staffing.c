#include "staging/staffing.h"

#include "os/clock.h"

enum {
    LARGEST_SKIPPED = 128 << 20,
    /* Backing off skips only copies up to this multiple of the size that got no help. The CPUs may
       be busy only briefly, and a much longer copy would outlast that. */
    LIKE_SIZE_FACTOR = 4,
    /* If processes share the link, a longer copy must stay staged although it gains nothing: the
       driver's small chunks would wait behind the others' large ones. */
    SMALLEST_STAGED_ON_A_SLOW_LINK = 16 << 20,
    SMALLEST_FOR_THREE_WORKERS = 1 << 20,
    SMALLEST_FOR_TWO_WORKERS = 8 << 20,
    SMALLEST_JUDGED_ALONE = 1 << 20,
    ROLL_CALL_NS = 300000,
    BYTES_FOR_EACH_THRIFTY_WORKER = 4 << 20
};

/* More would gain little for their CPU time. */
static int workers_worth_waking(size_t size) {
    return size < 1 << 20 ? 4 : size < 2 << 20 ? 5 : size < 4 << 20 ? 6 : size < 16 << 20 ? 7 : 9;
}

/* The calling thread waits in the driver, so one worker would only take its place. */
int fewest_workers_that_pay(size_t size) {
    return size < SMALLEST_FOR_THREE_WORKERS ? 4 : size < SMALLEST_FOR_TWO_WORKERS ? 3 : 2;
}

/* A program that asks for blocking waits wants low CPU use, so it gets fewer workers. */
size_t workers_to_engage(const Transfer *transfer, int workers, bool automatic) {
    const size_t size = volume_of(transfer->box);
    if (transfer->pace == PACE_SLEEP)
        return smaller(1 + size / BYTES_FOR_EACH_THRIFTY_WORKER, workers);
    /* The driver's uploads are slower than its downloads, which leaves CPU time for one more. */
    const int extra = transfer->upload && size >= SMALLEST_RING_COPY;
    return automatic ? smaller(workers_worth_waking(size) + extra, workers) : (size_t)workers;
}

static void note_crowding(Staging *staging, size_t size) {
    staging->unhelped_size = size;
    backoff_note(&staging->crowding, false);
}

/* The launch is much of the smallest copies' time, so only their run's timing judges them. */
void note_help(const Transfer *transfer, bool helped) {
    Staging *staging = transfer->staging;
    const size_t size = volume_of(transfer->box);
    if (size < SMALLEST_RING_COPY) {
        backoff_note(&staging->runs, helped || size < SMALLEST_JUDGED_ALONE);
        return;
    }
    staging->starved = !helped;
    if (helped)
        backoff_note(&staging->crowding, true);
    else if (size < SMALLEST_STAGED_ON_A_SLOW_LINK)
        note_crowding(staging, size);
}

bool skips_for_crowding(Staging *staging, size_t size) {
    return size <= LARGEST_SKIPPED && size / LIKE_SIZE_FACTOR <= staging->unhelped_size &&
           backoff_skips(&staging->crowding);
}

/* A launched copy depends on the workers. If they lately got no CPU, it first sees whether they do
   now. */
bool workers_turn_up(Staging *staging, Workers *workers, size_t size) {
    if (!staging->starved || size < SMALLEST_RING_COPY || workers_feeds_in_use(workers) > 0)
        return true;
    const int wanted = (int)smaller(fewest_workers_that_pay(size), workers->most_awake);
    const int64_t end = now_ns() + ROLL_CALL_NS;
    workers_stand_by(workers, end);
    workers_wake(workers);
    while (now_ns() < end)
        if (workers_running(workers) >= wanted)
            return true;
    note_crowding(staging, size);
    return false;
}

/* A worker takes longer to wake than a medium copy does, so the driver has the copies until enough
   of them are polling. If none has been started, the copy that is admitted starts them. */
bool has_ready_workers(Staging *staging, Workers *workers, size_t size) {
    const int fewest = fewest_workers_that_pay(size);
    if (!workers || workers->started < fewest || workers_running(workers) >= fewest)
        return true;
    workers_engage(workers, workers_worth_waking(size));
    workers_stand_by(workers, staging->run.deadline_ns);
    return false;
}
