#include "staging/blocking.h"

#include "driver/streams.h"
#include "os/clock.h"

enum {
    USUAL_RETIREMENT_NS = 4000,
    /* It takes longer if other processes share the device. A stream that stays busy has other
       threads' work. */
    LONGEST_RETIREMENT_NS = 2000000
};

static void flush_kernel_output(void *data) {
    const Pool *pool = data;
    driver.cuEventSynchronize(pool->probe);
}

/* Querying the legacy stream would invalidate a capture that began during the copy. */
static bool is_legacy_stream_busy(LaunchGate *gate) {
    if (!launch_gate_enter(gate, CU_STREAM_LEGACY))
        return false;
    const Status status = driver.cuStreamQuery(CU_STREAM_LEGACY);
    launch_gate_leave(gate);
    return status == CUDA_ERROR_NOT_READY;
}

static void settle(void *data) {
    Lane *lane = data;
    const int64_t start = now_ns();
    while (is_legacy_stream_busy(lane->gate) && lane->pool->users == 1 &&
           now_ns() - start < LONGEST_RETIREMENT_NS)
        pause_after(0, PACE_SPIN);
    backoff_note(&lane->pool->settling, now_ns() - start < LONGEST_RETIREMENT_NS);
}

void prepare_blocking_errands(Lane *lane, CUcontext context, LaunchGate *gate) {
    lane->gate = gate;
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

/* The helper thread cannot name the caller's per-thread stream. */
static bool is_settled_by_helper(const Transfer *transfer) {
    return transfer->ordering.stream == CU_STREAM_LEGACY;
}

void prepare_to_await_idle_stream(const Transfer *transfer) {
    if (is_settled_by_helper(transfer) && transfer->pace != PACE_SLEEP &&
        transfer->pool->users == 1)
        helper_stand_by(&transfer->device->helper);
}

/* If the helper thread is busy, it may be stuck behind a driver lock. */
void await_idle_stream(const Transfer *transfer) {
    Helper *helper = &transfer->device->helper;
    if (!is_settled_by_helper(transfer) || helper->busy || transfer->pool->users > 1 ||
        backoff_skips(&transfer->pool->settling)) {
        for (const int64_t start = now_ns(); now_ns() - start < USUAL_RETIREMENT_NS;)
            pause_after(0, PACE_SPIN);
        return;
    }
    helper_post(helper, &transfer->lane->settle);
    helper_finish(helper, &transfer->lane->settle);
}
