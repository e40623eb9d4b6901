#include "recorder/marks.h"

#include "observe/unfinished.h"
#include "recorder/contexts.h"
#include "recorder/failures.h"
#include "recorder/record.h"

#include <string.h>

enum {
    PROBES = 64,
    STREAM_BUCKETS = 1024
};

static struct {
    enum {
        UNPINNED,
        NOT_READY, /* being pinned, or that failed */
        READY
    } state;
    CUdeviceptr on_device;
    uint64_t first_number;
} contexts[MOST_CONTEXTS];

static atomic_uint calls_under_way[STREAM_BUCKETS];

/* Relaxed mode keeps this from invalidating another stream's capture. A green context leaves its
   pages pinned when it ends. */
static bool pin(unsigned index, CUdeviceptr *on_device) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    CUcontext popped = NULL;
    if (!push_context(index))
        return false;
    behind.cuThreadExchangeStreamCaptureMode(&mode);
    const CUresult pinned = behind.cuMemHostRegister(
        record->marks[index], sizeof record->marks[index], CU_MEMHOSTREGISTER_DEVICEMAP);
    const bool is_mapped =
        (pinned == CUDA_SUCCESS || pinned == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED) &&
        behind.cuMemHostGetDevicePointer(on_device, record->marks[index], 0) == CUDA_SUCCESS;
    behind.cuThreadExchangeStreamCaptureMode(&mode);
    behind.cuCtxPopCurrent(&popped);
    return is_mapped;
}

/* Takes the lock, and returns with it held. */
static bool lock_marks(unsigned index) {
    lock_record();
    if (index != NO_CONTEXT && contexts[index].state == UNPINNED) {
        CUdeviceptr on_device = 0;
        contexts[index].state = NOT_READY;
        contexts[index].first_number = record->work_count;
        unlock_record();
        const bool pinned = pin(index, &on_device);
        lock_record();
        contexts[index].on_device = on_device;
        contexts[index].state = pinned ? READY : NOT_READY;
    }
    return index != NO_CONTEXT && contexts[index].state == READY;
}

/* The number comes last, since the command may be reading the slot. */
static uint64_t take_slot(const Work *work) {
    for (int probe = 0; probe < PROBES; probe++) {
        const uint64_t number = ++record->work_count;
        Work *slot = &record->work[number % WORK_SLOTS];
        if (!is_unfinished(record, slot)) {
            __atomic_store_n(&slot->number, 0, __ATOMIC_RELAXED);
            __atomic_thread_fence(__ATOMIC_RELEASE);
            *slot = *work;
            __atomic_store_n(&slot->number, number, __ATOMIC_RELEASE);
            return number;
        }
    }
    return 0;
}

Mark claim_mark(Work *work, CUstream stream) {
    const unsigned index = context_of_stream(stream);
    unsigned long long id = 0;
    Mark mark = {0};
    behind.cuStreamGetId(stream, &id);
    work->stream = mark.stream = id;
    work->context = (uint8_t)index;
    work->device = (int16_t)device_of_context(index);
    work->in_default_stream = stream == CU_STREAM_LEGACY;
    const bool is_ready = lock_marks(index);
    work->overlaps = calls_under_way[id % STREAM_BUCKETS] > 0;
    const uint64_t number = is_ready ? take_slot(work) : 0;
    if (number) {
        const size_t at = number % WORK_SLOTS;
        calls_under_way[id % STREAM_BUCKETS]++;
        mark = (Mark){&record->marks[index][at], contexts[index].on_device + at * sizeof *mark.word,
                      (uint32_t)number, id};
    }
    unlock_record();
    return mark;
}

/* With a memory barrier, the write would hold up the other streams in its hardware queue until the
   work has ended, and kernels that wait for each other would never meet. */
bool settle_mark(Mark mark, CUstream stream, bool was_queued) {
    if (!mark.word)
        return !was_queued;
    const CUresult written =
        was_queued ? behind.cuStreamWriteValue32(stream, mark.on_device, mark.value,
                                                 CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER)
                   : CUDA_SUCCESS;
    const bool is_lost = written != CUDA_SUCCESS && !is_fault(written);
    if (!was_queued || is_lost)
        __atomic_store_n(mark.word, mark.value, __ATOMIC_RELAXED);
    calls_under_way[mark.stream % STREAM_BUCKETS]--;
    return !is_lost;
}

bool is_device_busy(void) {
    lock_record();
    const bool busy = is_unfinished(record, &record->work[record->work_count % WORK_SLOTS]);
    unlock_record();
    return busy;
}

void forget_marks_of(unsigned context) {
    const uint64_t first = contexts[context].first_number;
    const uint64_t last = contexts[context].state == READY ? record->work_count : 0;
    for (uint64_t number = last; number > first && last - number < WORK_SLOTS; number--)
        if (record->work[number % WORK_SLOTS].context == context)
            __atomic_store_n(&record->work[number % WORK_SLOTS].number, 0, __ATOMIC_RELAXED);
    contexts[context].state = UNPINNED;
}

void forget_every_mark(void) {
    memset(contexts, 0, sizeof contexts);
}
