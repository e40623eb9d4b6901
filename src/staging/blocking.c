#include "staging/blocking.h"

#include "driver/streams.h"
#include "os/clock.h"

enum {
    USUAL_RETIREMENT_NS = 4000,
    /* It takes longer if other processes share the device. A stream that stays busy has other
       threads' work. */
    LONGEST_RETIREMENT_NS = 2000000,
    /* Waking the helper thread would be a large part of a shorter copy. */
    SMALLEST_SETTLED_BY_HELPER = 64 << 20
};

static void flush_kernel_output(void *data) {
    const Pool *pool = data;
    driver.cuEventSynchronize(pool->probe);
}

/* Querying the legacy stream would invalidate a capture that began during the copy. */
static Status query_legacy_stream(void) {
    return may_be_capturing(CU_STREAM_LEGACY) ? CUDA_ERROR_STREAM_CAPTURE_IMPLICIT
                                              : driver.cuStreamQuery(CU_STREAM_LEGACY);
}

static void settle(void *data) {
    Lane *lane = data;
    const int64_t start = now_ns();
    while (query_legacy_stream() == CUDA_ERROR_NOT_READY && lane->pool->users == 1 &&
           now_ns() - start < LONGEST_RETIREMENT_NS)
        pause_after(0, PACE_SPIN);
    backoff_note(&lane->pool->settling, now_ns() - start < LONGEST_RETIREMENT_NS);
}

void prepare_blocking_errands(Lane *lane, CUcontext context) {
    lane->flush = (Errand){.run = flush_kernel_output, .data = lane->pool, .context = context};
    lane->settle = (Errand){.run = settle, .data = lane, .context = context};
}

typedef struct {
    Pool *pool;
    Status status;
} IdleFlush;

static void query_and_flush(void *data) {
    IdleFlush *flush = data;
    flush->status = driver.cuStreamQuery(CU_STREAM_LEGACY);
    if (flush->status == CUDA_SUCCESS)
        flush_kernel_output(flush->pool);
}

/* A query of any other stream ignores the work in the legacy stream that a copy must wait for. */
Status flush_if_idle(const Transfer *transfer) {
    IdleFlush flush = {transfer->pool, CUDA_ERROR_NOT_READY};
    if (transfer->ordering.stream == CU_STREAM_LEGACY)
        run_errand(&(Errand){.run = query_and_flush, .data = &flush, .context = transfer->context});
    return flush.status;
}

void begin_flush(const Transfer *transfer) {
    helper_post(&transfer->device->helper, &transfer->lane->flush);
}

void end_flush(const Transfer *transfer) {
    helper_finish(&transfer->device->helper, &transfer->lane->flush);
}

/* The helper thread cannot name the caller's per-thread stream. If it is busy, it may be stuck
   behind a driver lock that would stop the caller too. */
void await_idle_stream(const Transfer *transfer) {
    Helper *helper = &transfer->device->helper;
    Errand *errand = &transfer->lane->settle;
    if (transfer->ordering.stream != CU_STREAM_LEGACY || helper->busy ||
        backoff_skips(&transfer->pool->settling)) {
        for (const int64_t start = now_ns(); now_ns() - start < USUAL_RETIREMENT_NS;)
            pause_after(0, PACE_SPIN);
    } else if (volume_of(transfer->box) < SMALLEST_SETTLED_BY_HELPER) {
        run_errand(errand);
    } else {
        helper_post(helper, errand);
        helper_await(helper, errand);
        helper_cancel(helper, errand);
    }
}
