/* A chunk passes two stages, the host's first on the way up and the device's first on the way down.
   Chunks leave the host's in any order, so a stalled worker holds up one slot and no more. */
#include "transfer/pipeline.h"

#include "transfer/crowding.h"
#include "transfer/host_jobs.h"
#include "transfer/pace.h"
#include "transfer/workers.h"

enum {
    SMALLEST_CHUNK = 512 << 10,
    CHUNK_STEP = 128 << 10,
    LONGEST_JOIN_NS = 100000000,
    STALLED_WORKER_NS = 150000
};

typedef struct {
    size_t offset;
    Box box;
} Chunk;

typedef struct {
    const Transfer *transfer;
    HostSide host;
    size_t next_offset, moved_by_caller;
    SlotSet held, spare, on_host;
    Chunk chunks[SLOT_COUNT];
    /* Slots at the device's stage, in the stream's order. An event follows each. */
    int queued[SLOT_COUNT];
    CUevent events[SLOT_COUNT];
    unsigned entered, left;
} Pipeline;

static Status queue_copy(const Transfer *transfer, Chunk chunk, char *slot) {
    const Region device = transfer->device;
    const CUdeviceptr address = address_of(device, transfer->box, chunk.offset);
    const Box box = chunk.box;
    const bool up = transfer->upload;
    if (volume_of(box) == box.width && up)
        return driver.cuMemcpyHtoDAsync(address, slot, box.width, transfer->ordering.stream);
    if (volume_of(box) == box.width)
        return driver.cuMemcpyDtoHAsync(slot, address, box.width, transfer->ordering.stream);
    const CUDA_MEMCPY3D copy = {
        .srcMemoryType = up ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .srcHost = slot,
        .srcDevice = address,
        .srcPitch = up ? box.width : device.pitch,
        .srcHeight = up ? box.height : device.rows_per_slice,
        .dstMemoryType = up ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
        .dstHost = slot,
        .dstDevice = address,
        .dstPitch = up ? device.pitch : box.width,
        .dstHeight = up ? device.rows_per_slice : box.height,
        .WidthInBytes = box.width,
        .Height = box.height,
        .Depth = box.depth,
    };
    return driver.cuMemcpy3DAsync(&copy, transfer->ordering.stream);
}

static Status start_device(Pipeline *pipeline, int slot) {
    const unsigned place = pipeline->entered++ % SLOT_COUNT;
    pipeline->queued[place] = slot;
    TRY(queue_copy(pipeline->transfer, pipeline->chunks[slot], pool_buffer(&slots, slot)));
    TRY(driver.cuEventRecord(pipeline->events[place], pipeline->transfer->ordering.stream));
    if (!pipeline->transfer->upload)
        workers_wake();
    return CUDA_SUCCESS;
}

static Status start_host(Pipeline *pipeline, int slot) {
    const Chunk *chunk = &pipeline->chunks[slot];
    job_post(slot, &pipeline->host, chunk->offset, volume_of(chunk->box));
    pipeline->on_host |= 1U << slot;
    workers_wake();
    return CUDA_SUCCESS;
}

static bool has_unstarted(const Pipeline *pipeline) {
    return pipeline->next_offset < volume_of(pipeline->transfer->box);
}

/* A large chunk costs the device less for each byte, but only one stage is at work on the first and
   on the last. So chunks shrink towards both ends. */
static size_t chunk_limit(const Pipeline *pipeline) {
    const size_t left = volume_of(pipeline->transfer->box) - pipeline->next_offset;
    const size_t growth = smaller(pipeline->next_offset, left / 2);
    return smaller(SMALLEST_CHUNK + growth / CHUNK_STEP * CHUNK_STEP, SLOT_SIZE);
}

static Status retire(Pipeline *pipeline, int slot) {
    if (has_unstarted(pipeline) && __builtin_popcount(pipeline->held) <= slots_share()) {
        pipeline->spare |= 1U << slot;
    } else {
        pipeline->held &= ~(1U << slot);
        pool_give(&slots, slot);
    }
    return CUDA_SUCCESS;
}

/* Each of the next four takes one step, or gives CUDA_ERROR_NOT_READY. */

static Status start_chunk(Pipeline *pipeline) {
    int slot = NO_BUFFER;
    if (has_unstarted(pipeline) && pipeline->spare)
        slot = first_of(pipeline->spare);
    else if (has_unstarted(pipeline) && __builtin_popcount(pipeline->held) < slots_share())
        slot = pool_take(&slots);
    if (slot == NO_BUFFER)
        return CUDA_ERROR_NOT_READY;
    pipeline->held |= 1U << slot;
    pipeline->spare &= ~(1U << slot);
    const Box box = part_at(pipeline->transfer->box, pipeline->next_offset, chunk_limit(pipeline));
    pipeline->chunks[slot] = (Chunk){pipeline->next_offset, box};
    pipeline->next_offset += volume_of(box);
    return pipeline->transfer->upload ? start_host(pipeline, slot) : start_device(pipeline, slot);
}

static Status leave_host(Pipeline *pipeline) {
    for (SlotSet waiting = pipeline->on_host; waiting; waiting &= waiting - 1) {
        const int slot = first_of(waiting);
        if (job_is_done(slot)) {
            pipeline->on_host &= ~(1U << slot);
            return pipeline->transfer->upload ? start_device(pipeline, slot)
                                              : retire(pipeline, slot);
        }
    }
    return CUDA_ERROR_NOT_READY;
}

static Status leave_device(Pipeline *pipeline) {
    if (pipeline->left == pipeline->entered)
        return CUDA_ERROR_NOT_READY;
    TRY(driver.cuEventQuery(pipeline->events[pipeline->left % SLOT_COUNT]));
    const int slot = pipeline->queued[pipeline->left++ % SLOT_COUNT];
    return pipeline->transfer->upload ? retire(pipeline, slot) : start_host(pipeline, slot);
}

/* With nothing to direct, the caller moves bytes, so a copy ends even if no worker runs. */
static Status help(Pipeline *pipeline) {
    const size_t moved = jobs_help(pipeline->on_host, false);
    pipeline->moved_by_caller += moved;
    return moved ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

/* Sleeping for a worker that seems stalled frees a CPU for it. */
static void pause_since(int64_t busy_ns, const Pipeline *pipeline, Pace device_pace) {
    const int64_t waited = now_ns() - busy_ns;
    pause_after(waited, waited < STALLED_WORKER_NS ? PACE_SPIN
                        : pipeline->on_host        ? PACE_SLEEP
                                                   : device_pace);
}

static Status flow(Pipeline *pipeline) {
    const Pace pace = pace_of_context();
    for (int64_t busy = now_ns(); pipeline->held != pipeline->spare || has_unstarted(pipeline);) {
        Status status = leave_host(pipeline);
        if (status == CUDA_ERROR_NOT_READY)
            status = start_chunk(pipeline);
        if (status == CUDA_ERROR_NOT_READY)
            status = leave_device(pipeline);
        if (status == CUDA_ERROR_NOT_READY)
            status = help(pipeline);
        if (status == 0)
            busy = now_ns();
        else if (status == CUDA_ERROR_NOT_READY)
            pause_since(busy, pipeline, pace);
        else
            return status;
    }
    return CUDA_SUCCESS;
}

static void drain(const Pipeline *pipeline) {
    const int64_t start = now_ns();
    for (SlotSet waiting = pipeline->on_host; waiting; waiting &= waiting - 1)
        while (!job_is_done(first_of(waiting)))
            if (!jobs_help(waiting, false))
                pause_since(start, pipeline, PACE_SLEEP);
    driver.cuStreamSynchronize(pipeline->transfer->ordering.stream);
}

static Counter run_with_events(Pipeline *pipeline, Status *status) {
    const Transfer *transfer = pipeline->transfer;
    const size_t size = volume_of(transfer->box);
    pipeline->host = describe_host_side(transfer->host, transfer->box, transfer->upload);
    /* A nanosecond for each byte, which is about what the driver takes beside a busy ring. */
    const int slot = slots_join((int64_t)smaller(size, LONGEST_JOIN_NS));
    if (slot == NO_BUFFER)
        return BYPASS_BUSY;
    pipeline->held = pipeline->spare = 1U << slot;
    *status = flow(pipeline);
    if (*status != 0)
        drain(pipeline);
    /* Other copies would take the workers' time, and yet are better off in the ring. */
    if (slots_share() == SLOT_COUNT)
        note_ring_copy(size, pipeline->moved_by_caller);
    slots_leave(pipeline->held);
    return RING_COPIES;
}

/* The events are made for each copy, at a fraction of a microsecond each, so that none outlives
   its context. */
Counter pipeline_run(const Transfer *transfer, Status *status) {
    Pipeline pipeline = {.transfer = transfer};
    int made = 0;
    while (made < SLOT_COUNT &&
           driver.cuEventCreate(&pipeline.events[made], CU_EVENT_DISABLE_TIMING) == CUDA_SUCCESS)
        made++;
    const Counter route =
        made == SLOT_COUNT ? run_with_events(&pipeline, status) : BYPASS_UNAVAILABLE;
    while (made > 0)
        driver.cuEventDestroy(pipeline.events[--made]);
    return route;
}
