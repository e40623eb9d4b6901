#include "hooks/sleeping.h"

#include "driver/streams.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

typedef struct Flagged {
    ContextId context; /* 0 once the program has set flags of its own */
    int primary_of;
    bool on_device; /* set on the device, since cuCtxSetFlags is missing before 12.1 */
    struct Flagged *next;
} Flagged;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Flagged *flagged;

static Flagged *find(ContextId context) {
    Flagged *record = flagged;
    while (record && record->context != context)
        record = record->next;
    return record;
}

static unsigned schedule_of_device(int device) {
    unsigned flags = 0;
    int active = 0;
    if (device >= 0)
        bare.cuDevicePrimaryCtxGetState(device, &flags, &active);
    return flags & CU_CTX_SCHED_MASK;
}

static void set_flag(Flagged *record, ContextId context, unsigned flags) {
    flags |= CU_CTX_SCHED_BLOCKING_SYNC;
    Status status = bare.cuCtxSetFlags(flags);
    record->on_device = status == MISSING_FUNCTION && record->primary_of >= 0;
    if (record->on_device)
        status = bare.cuDevicePrimaryCtxSetFlags(record->primary_of, flags & ~CU_CTX_MAP_HOST);
    record->context = status == 0 ? context : 0;
}

static Flagged *record_for(ContextId context) {
    Flagged *record = find(context);
    if (!record)
        record = find(0);
    if (record)
        return record;
    record = calloc(1, sizeof *record);
    if (record) {
        record->next = flagged;
        flagged = record;
    }
    return record;
}

void make_context_sleep(int primary_of) {
    ContextId context = 0;
    unsigned flags = 0;
    pthread_mutex_lock(&lock);
    const bool open = bare.cuCtxGetId(NULL, &context) == 0 && bare.cuCtxGetFlags(&flags) == 0 &&
                      (flags & CU_CTX_SCHED_MASK) == CU_CTX_SCHED_AUTO;
    Flagged *record = open ? record_for(context) : NULL;
    if (record) {
        record->primary_of = primary_of;
        set_flag(record, context, flags);
    }
    pthread_mutex_unlock(&lock);
}

void forget_sleeping_flag(void) {
    ContextId context = 0;
    pthread_mutex_lock(&lock);
    Flagged *record = bare.cuCtxGetId(NULL, &context) == 0 ? find(context) : NULL;
    if (record)
        *record = (Flagged){.next = record->next};
    pthread_mutex_unlock(&lock);
}

/* Rechecks the flags, since another runtime may have changed those of the context or its device. */
static bool current_sleeps_by_our_flag(void) {
    ContextId context = 0;
    unsigned flags = 0;
    if (bare.cuCtxGetId(NULL, &context) != 0 || bare.cuCtxGetFlags(&flags) != 0 ||
        (flags & CU_CTX_SCHED_MASK) != CU_CTX_SCHED_BLOCKING_SYNC)
        return false;
    pthread_mutex_lock(&lock);
    const Flagged *record = find(context);
    const bool ours = record && (record->on_device || schedule_of_device(record->primary_of) == 0);
    pthread_mutex_unlock(&lock);
    return ours;
}

bool sleeps_by_our_flag(CUcontext context) {
    if (context && bare.cuCtxPushCurrent(context) != 0)
        return false;
    const bool ours = current_sleeps_by_our_flag();
    if (context)
        pop_context();
    return ours;
}

long sleeps_of_this_thread(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}
