#include "recorder/launches.h"

#include "recorder/contexts.h"
#include "recorder/record.h"

#include <sys/mman.h>

/* Far more than the driver queues before a launch blocks. */
enum {
    SLOTS = 1 << 14,
    PROBES = 64
};

typedef struct {
    Suspect launch;
    uint64_t number; /* 0 in a slot that was never used */
    uint32_t thread;
} Slot;

/* It is never unmapped, and serves the next context with the same index. */
typedef struct {
    _Atomic uint32_t
        words[SLOTS]; /* the low half of the number of the slot's last finished launch */
    Slot slots[SLOTS];
    uint64_t last_number;
    CUdeviceptr words_on_device;
} Marks;

static struct {
    Marks *marks;
    enum {
        UNPINNED,
        NOT_READY, /* being pinned, or that failed */
        READY
    } state;
} contexts[MOST_CONTEXTS];

static bool is_unfinished(const Marks *marks, size_t at) {
    return marks->words[at] != (uint32_t)marks->slots[at].number;
}

/* Relaxed mode keeps this from invalidating another stream's capture. */
static bool pin(Marks *marks, CUcontext context) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    if (behind.cuCtxPushCurrent(context) != CUDA_SUCCESS)
        return false;
    behind.cuThreadExchangeStreamCaptureMode(&mode);
    const bool pinned =
        behind.cuMemHostRegister(marks, sizeof marks->words, CU_MEMHOSTREGISTER_DEVICEMAP) == 0 &&
        behind.cuMemHostGetDevicePointer(&marks->words_on_device, marks, 0) == 0;
    behind.cuThreadExchangeStreamCaptureMode(&mode);
    behind.cuCtxPopCurrent(&context);
    return pinned;
}

static Marks *map_marks(void) {
    void *memory =
        mmap(NULL, sizeof(Marks), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    /* After a fork, copy-on-write could part our words from the device's. */
    return memory != MAP_FAILED && madvise(memory, sizeof(Marks), MADV_DONTFORK) == 0 ? memory
                                                                                      : NULL;
}

/* Takes the lock, and returns with it held. */
static Marks *lock_marks(unsigned index, CUcontext context) {
    lock_record();
    if (index == NO_CONTEXT)
        return NULL;
    if (contexts[index].state == UNPINNED) {
        contexts[index].state = NOT_READY;
        Marks *marks = contexts[index].marks =
            contexts[index].marks ? contexts[index].marks : map_marks();
        unlock_record();
        const bool pinned = marks && pin(marks, context);
        lock_record();
        contexts[index].state = pinned ? READY : NOT_READY;
    }
    return contexts[index].state == READY ? contexts[index].marks : NULL;
}

/* Returns the launch's number, which also selects its slot, or 0. */
static uint64_t take_slot(Marks *marks, const Suspect *launch, uint32_t thread) {
    for (int probe = 0; probe < PROBES; probe++) {
        const uint64_t number = ++marks->last_number;
        if (!is_unfinished(marks, number % SLOTS)) {
            marks->slots[number % SLOTS] = (Slot){*launch, number, thread};
            return number;
        }
    }
    return 0;
}

Mark claim_mark(const Suspect *launch, CUstream stream, uint32_t thread) {
    CUcontext context = NULL;
    const bool has_context = behind.cuStreamGetCtx(stream, &context) == CUDA_SUCCESS;
    Marks *marks = lock_marks(has_context ? context_index(context) : NO_CONTEXT, context);
    const uint64_t number = marks ? take_slot(marks, launch, thread) : 0;
    record->lost_launches |= number == 0;
    const size_t at = number % SLOTS;
    const Mark mark =
        number ? (Mark){&marks->words[at], marks->words_on_device + at * sizeof *marks->words,
                        (uint32_t)number}
               : (Mark){0};
    unlock_record();
    return mark;
}

void cancel_mark(Mark mark) {
    if (mark.word)
        *mark.word = mark.value;
}

CUresult queue_mark(Mark mark, CUstream stream) {
    return mark.word ? behind.cuStreamWriteValue32(stream, mark.on_device, mark.value, 0)
                     : CUDA_SUCCESS;
}

void forget_launches_of(unsigned context) {
    Marks *marks = contexts[context].marks;
    contexts[context].state = UNPINNED;
    for (size_t at = 0; marks && at < SLOTS && at <= marks->last_number; at++)
        marks->words[at] = (uint32_t)marks->slots[at].number;
}

/* One thread's launches into one stream run in the order of their numbers. */
static bool waits_for_another(const Marks *marks, const Slot *slot) {
    for (size_t back = 1; back < SLOTS; back++) {
        const size_t at = (slot->number - back) % SLOTS;
        const Slot *other = &marks->slots[at];
        if (is_unfinished(marks, at) && other->number < slot->number &&
            other->thread == slot->thread && other->launch.stream == slot->launch.stream)
            return true;
    }
    return false;
}

void list_suspects(unsigned context) {
    const Marks *marks = context == NO_CONTEXT ? NULL : contexts[context].marks;
    for (size_t step = 1; marks && step <= SLOTS; step++) {
        const size_t at = (marks->last_number + step) % SLOTS;
        if (!is_unfinished(marks, at) || waits_for_another(marks, &marks->slots[at]))
            continue;
        if (record->suspect_count < MOST_SUSPECTS)
            record->suspects[record->suspect_count] = marks->slots[at].launch;
        record->suspect_count++;
    }
}
