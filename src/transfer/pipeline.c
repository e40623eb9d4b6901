#include "transfer/pipeline.h"

#include "transfer/spin.h"
#include "transfer/workers.h"

#include <sched.h>

/* Smaller chunks fill the pipeline sooner; larger ones cost the device less each. */
enum {
    SMALLEST_CHUNK = 512 << 10,
    CHUNKS_WANTED = 16,
    POLLS_BEFORE_YIELD = 256
};

/* A chunk passes two stages, the host's first on the way up and the device's first on the way
   down. `poll` gives CUDA_ERROR_NOT_READY until the chunk has left the stage. */
typedef struct {
    Status (*start)(Pipeline *pipeline, size_t chunk);
    Status (*poll)(Pipeline *pipeline, size_t chunk);
} Stage;

static char *slot_of(const Pipeline *pipeline, size_t chunk) {
    return pipeline->slots + chunk % SLOT_COUNT * SLOT_SIZE;
}

static size_t size_of(const Pipeline *pipeline, size_t chunk) {
    const size_t left = pipeline->transfer.size - chunk * pipeline->chunk_size;
    return left < pipeline->chunk_size ? left : pipeline->chunk_size;
}

static Status start_host(Pipeline *pipeline, size_t chunk) {
    const bool upload = pipeline->transfer.upload;
    char *host = pipeline->transfer.host + chunk * pipeline->chunk_size;
    char *slot = slot_of(pipeline, chunk);
    workers_submit(upload ? slot : host, upload ? host : slot, size_of(pipeline, chunk),
                   &pipeline->unfinished_pieces[chunk % SLOT_COUNT]);
    return CUDA_SUCCESS;
}

static Status poll_host(Pipeline *pipeline, size_t chunk) {
    return pipeline->unfinished_pieces[chunk % SLOT_COUNT] ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

static Status start_device(Pipeline *pipeline, size_t chunk) {
    const Transfer *transfer = &pipeline->transfer;
    const CUdeviceptr device = transfer->device + chunk * pipeline->chunk_size;
    char *slot = slot_of(pipeline, chunk);
    const size_t size = size_of(pipeline, chunk);
    TRY(transfer->upload ? driver.cuMemcpyHtoDAsync(device, slot, size, transfer->stream)
                         : driver.cuMemcpyDtoHAsync(slot, device, size, transfer->stream));
    return driver.cuEventRecord(pipeline->events[chunk % SLOT_COUNT], transfer->stream);
}

static Status poll_device(Pipeline *pipeline, size_t chunk) {
    return driver.cuEventQuery(pipeline->events[chunk % SLOT_COUNT]);
}

static const Stage HOST_STAGE = {start_host, poll_host};
static const Stage DEVICE_STAGE = {start_device, poll_device};

/* With nothing to direct, the caller moves bytes too, so a copy ends even if no worker runs. */
static void help_or_pause(unsigned *idle_polls) {
    if (workers_help())
        *idle_polls = 0;
    else if (++*idle_polls % POLLS_BEFORE_YIELD == 0)
        sched_yield();
    else
        cpu_relax();
}

static Status flow(Pipeline *pipeline, const Stage *first, const Stage *second) {
    size_t entered = 0;
    size_t handed_on = 0;
    size_t finished = 0;
    unsigned idle_polls = 0;
    while (finished < pipeline->chunk_count) {
        Status status = CUDA_ERROR_NOT_READY;
        if (entered < pipeline->chunk_count && entered - finished < SLOT_COUNT)
            status = first->start(pipeline, entered++);
        if (status == CUDA_ERROR_NOT_READY && handed_on < entered) {
            status = first->poll(pipeline, handed_on);
            if (status == 0)
                status = second->start(pipeline, handed_on++);
        }
        if (status == CUDA_ERROR_NOT_READY && finished < handed_on) {
            status = second->poll(pipeline, finished);
            finished += status == 0;
        }
        if (status == CUDA_ERROR_NOT_READY)
            help_or_pause(&idle_polls);
        else if (status != 0)
            return status;
    }
    return CUDA_SUCCESS;
}

static void drain(Pipeline *pipeline) {
    unsigned idle_polls = 0;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        while (pipeline->unfinished_pieces[slot])
            help_or_pause(&idle_polls);
    driver.cuStreamSynchronize(pipeline->transfer.stream);
}

Status pipeline_run(Pipeline *pipeline) {
    workers_wake();
    const Status status = pipeline->transfer.upload ? flow(pipeline, &HOST_STAGE, &DEVICE_STAGE)
                                                    : flow(pipeline, &DEVICE_STAGE, &HOST_STAGE);
    if (status != 0)
        drain(pipeline);
    workers_dismiss();
    return status;
}

Status pipeline_open(Pipeline *pipeline, const Transfer *transfer, char *slots) {
    size_t chunk_size = SLOT_SIZE;
    while (chunk_size > SMALLEST_CHUNK && transfer->size / chunk_size < CHUNKS_WANTED)
        chunk_size /= 2;
    *pipeline = (Pipeline){.transfer = *transfer,
                           .slots = slots,
                           .chunk_size = chunk_size,
                           .chunk_count = (transfer->size - 1) / chunk_size + 1};
    Status status = CUDA_SUCCESS;
    for (size_t slot = 0; slot < SLOT_COUNT && status == 0; slot++)
        status = driver.cuEventCreate(&pipeline->events[slot], CU_EVENT_DISABLE_TIMING);
    if (status != 0)
        pipeline_close(pipeline);
    return status;
}

void pipeline_close(Pipeline *pipeline) {
    for (size_t slot = 0; slot < SLOT_COUNT && pipeline->events[slot]; slot++)
        driver.cuEventDestroy(pipeline->events[slot]);
}
