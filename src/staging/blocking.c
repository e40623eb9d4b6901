#include "staging/blocking.h"

#include "os/clock.h"

/* It usually takes 2 us, but longer if other processes share the device. */
enum {
    LONGEST_RETIREMENT_NS = 50000000
};

static void flush_kernel_output(void *data) {
    const Pool *pool = data;
    driver.cuEventSynchronize(pool->probe);
}

/* Queries an event, since a query of the stream would invalidate a capture that began during the
   copy, and would also wait for other threads' work. */
static void settle(void *data) {
    const Lane *lane = data;
    for (int64_t start = now_ns(), waited = 0;
         driver.cuEventQuery(lane->ending) == CUDA_ERROR_NOT_READY &&
         waited < LONGEST_RETIREMENT_NS;
         waited = now_ns() - start)
        pause_after(waited, PACE_SLEEP);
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

void prepare_to_await_idle_stream(const Transfer *transfer) {
    if (transfer->pace != PACE_SLEEP)
        helper_stand_by(&transfer->device->helper);
}

void await_idle_stream(const Transfer *transfer) {
    helper_post(&transfer->device->helper, &transfer->lane->settle);
    helper_finish(&transfer->device->helper, &transfer->lane->settle);
}
