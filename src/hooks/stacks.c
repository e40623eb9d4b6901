#include "hooks/stacks.h"

#include "driver/streams.h"
#include "observe/counters.h"
#include "observe/log.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct Trimmed {
    CUcontext context;
    ContextId id;
    size_t default_size;
    struct Trimmed *next;
} Trimmed;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Trimmed *trimmed;
static atomic_uint trimmed_count;
static bool stack_is_needed;

void lock_stacks(void) {
    pthread_mutex_lock(&lock);
}

void unlock_stacks(void) {
    pthread_mutex_unlock(&lock);
}

/* Never lowers a limit but to 0, since the driver raises it for a kernel with a large frame.
   Relaxed mode keeps this from invalidating a capture. */
static Status resize_stack(CUcontext context, size_t size, size_t *before) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    TRY(bare.cuCtxPushCurrent(context));
    bare.cuThreadExchangeStreamCaptureMode(&mode);
    Status status = bare.cuCtxGetLimit(before, CU_LIMIT_STACK_SIZE);
    if (status == 0 && (size == 0 || size > *before))
        status = bare.cuCtxSetLimit(CU_LIMIT_STACK_SIZE, size);
    bare.cuThreadExchangeStreamCaptureMode(&mode);
    pop_context();
    return status;
}

void forget_stack(CUcontext context) {
    Trimmed **link = &trimmed;
    while (*link && (*link)->context != context)
        link = &(*link)->next;
    Trimmed *found = *link;
    if (!found)
        return;
    *link = found->next;
    trimmed_count--;
    free(found);
}

void trim_stack(CUcontext context) {
    forget_stack(context);
    Trimmed *record = stack_is_needed ? NULL : malloc(sizeof *record);
    if (!record || bare.cuCtxGetId(context, &record->id) != 0 ||
        resize_stack(context, 0, &record->default_size) != 0) {
        free(record);
        return;
    }
    record->context = context;
    record->next = trimmed;
    trimmed = record;
    trimmed_count++;
    counter_add(LEAN_TRIMMED, 1);
}

/* After a failure the context stays listed, so that the next load tries again. */
Status restore_stacks(const char *reason) {
    if (!stack_is_needed && logs(LOG_INFO))
        log_line("lean mode keeps the default stack from now on, because of %.200s", reason);
    stack_is_needed = true;
    for (; trimmed; forget_stack(trimmed->context)) {
        ContextId id = 0;
        size_t before = 0;
        if (bare.cuCtxGetId(trimmed->context, &id) != 0 || id != trimmed->id)
            continue;
        TRY(resize_stack(trimmed->context, trimmed->default_size, &before));
        counter_add(LEAN_RESTORED, 1);
    }
    return CUDA_SUCCESS;
}

bool has_trimmed_stack(void) {
    return trimmed_count > 0;
}
