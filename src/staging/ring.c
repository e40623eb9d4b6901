/* Runs a copy that has its slots and its graph through the staging buffer. */
#include "driver/streams.h"
#include "driver/unobserved.h"
#include "os/clock.h"
#include "staging/engine.h"

/* A launch would invalidate a capture of its stream, whereas the driver's copy is captured. A
   driver whose launch returns early has not kept other calls out, so it gets all later copies. */
static Status launch(Transfer *transfer, const Progress *progress) {
    CUstream stream = transfer->ordering.stream;
    TRY(chain_update(transfer->kept->chain, &transfer->plan));
    if (may_be_capturing(stream))
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    TRY(chain_launch(transfer->kept->chain, stream));
    if (progress->device == FINISHED)
        return CUDA_SUCCESS;
    transfer->device->fitness = BYPASS_SELF_TEST;
    return bare.cuStreamSynchronize(stream);
}

/* The driver's blocking copies print earlier kernels' printf output. So does a wait for an event,
   which takes no lock and makes no memory pool release memory. */
static void flush_kernel_output(const Pool *pool) {
    Observed observed;
    if (begin_unobserved(&observed) != 0)
        return;
    bare.cuEventSynchronize(pool->never_recorded);
    end_unobserved(&observed);
}

/* The workers are woken first, since that takes longer than updating the graph. */
Route ring_copy(Transfer *transfer) {
    Pool *pool = transfer->pool;
    Progress *progress = pool_progress(pool, transfer->kept);
    Worker *keeper = begin_feeding(transfer, progress);
    if (!keeper)
        return BYPASS_BUSY;
    const Status status = launch(transfer, progress);
    const Timing timing = end_feeding(keeper, (int)pool->slots.crowd);
    if (status == 0 && transfer->ordering.blocking)
        flush_kernel_output(pool);
    if (status == 0 && transfer->automatic)
        model_note_staged(&transfer->device->model, transfer->job, timing, now_ns());
    return conclude(transfer, status, status == 0 || progress->device != NOT_STARTED);
}
