#include "recorder/contexts.h"

#include "recorder/holdings.h"
#include "recorder/marks.h"
#include "recorder/process.h"
#include "recorder/record.h"
#include "recorder/traffic.h"

typedef struct {
    CUcontext handle; /* NULL in a free entry */
    ContextId id;
    int device;
    enum {
        UNSEEN, /* such as a green one, which ends with the primary one */
        PRIMARY,
        CREATED
    } kind;
} Context;

static Context contexts[MOST_CONTEXTS];

static unsigned find(CUcontext handle) {
    unsigned index = 0;
    while (index < MOST_CONTEXTS && contexts[index].handle != handle)
        index++;
    return index;
}

static void forget(unsigned index) {
    forget_holdings_of(index);
    forget_marks_of(index);
    forget_peers_of(index);
    contexts[index].handle = NULL;
}

static int ask_for_device(CUcontext context) {
    int device = UNKNOWN;
    if (behind.cuCtxPushCurrent(context) == CUDA_SUCCESS) {
        behind.cuCtxGetDevice(&device);
        behind.cuCtxPopCurrent(&context);
    }
    return device;
}

static unsigned add(Context context) {
    lock_record();
    unsigned index = find(context.handle);
    /* A primary context keeps its handle when it is started again. */
    if (index != NO_CONTEXT && contexts[index].id != context.id)
        forget(index);
    if (index != NO_CONTEXT)
        context.kind = contexts[index].kind;
    index = index == NO_CONTEXT ? find(NULL) : index;
    if (index != NO_CONTEXT)
        contexts[index] = context;
    list_device(context.device);
    unlock_record();
    return index;
}

unsigned context_index(CUcontext context) {
    ContextId id = 0;
    if ((!context && behind.cuCtxGetCurrent(&context) != CUDA_SUCCESS) || !context)
        return NO_CONTEXT;
    /* After a fault the id may be unreadable. */
    const bool has_id = behind.cuCtxGetId(context, &id) == CUDA_SUCCESS;
    lock_record();
    const unsigned index = find(context);
    const bool known = index != NO_CONTEXT && contexts[index].id == id;
    unlock_record();
    return known || !has_id ? index : add((Context){context, id, ask_for_device(context), UNSEEN});
}

unsigned context_of_stream(CUstream stream) {
    CUcontext context = NULL;
    return behind.cuStreamGetCtx(stream, &context) == CUDA_SUCCESS ? context_index(context)
                                                                   : NO_CONTEXT;
}

int device_of_context(unsigned index) {
    return index == NO_CONTEXT ? UNKNOWN : contexts[index].device;
}

bool push_context(unsigned index) {
    return index != NO_CONTEXT && behind.cuCtxPushCurrent(contexts[index].handle) == CUDA_SUCCESS;
}

static unsigned primary_context_of(int device) {
    unsigned index = 0;
    lock_record();
    while (index < MOST_CONTEXTS && !(contexts[index].handle && contexts[index].device == device &&
                                      contexts[index].kind == PRIMARY))
        index++;
    unlock_record();
    return index;
}

/* Another thread could destroy one that the program has created. */
unsigned context_on_device(int device) {
    const unsigned current = context_index(NULL);
    return device_of_context(current) == device ? current : primary_context_of(device);
}

unsigned owner_of_memory(void) {
    const unsigned current = context_index(NULL);
    const unsigned primary = current != NO_CONTEXT && contexts[current].kind == UNSEEN
                                 ? primary_context_of(contexts[current].device)
                                 : NO_CONTEXT;
    return primary != NO_CONTEXT ? primary : current;
}

void note_context_started(CUcontext context, bool is_primary, uint32_t site) {
    const unsigned index = context_index(context);
    read_rank();
    prepare_marks(index);
    lock_record();
    DeviceUse *device = list_device(device_of_context(index));
    if (device && !device->is_started) {
        device->is_started = true;
        device->started_at = site;
    }
    if (index != NO_CONTEXT)
        contexts[index].kind = is_primary ? PRIMARY : CREATED;
    unlock_record();
}

void note_context_destroyed(CUcontext context) {
    lock_record();
    const unsigned index = context ? find(context) : NO_CONTEXT;
    if (index != NO_CONTEXT)
        forget(index);
    unlock_record();
}

void check_primary_context(int device, bool was_reset, bool keeps_holdings) {
    unsigned flags = 0;
    int is_active = 1;
    behind.cuDevicePrimaryCtxGetState(device, &flags, &is_active);
    lock_record();
    for (unsigned index = 0; (was_reset || !is_active) && index < MOST_CONTEXTS; index++)
        if (contexts[index].handle && contexts[index].device == device &&
            contexts[index].kind != CREATED)
            (keeps_holdings ? forget_marks_of : forget)(index);
    unlock_record();
}

void forget_every_context(void) {
    for (unsigned index = 0; index < MOST_CONTEXTS; index++)
        contexts[index].handle = NULL;
    forget_every_holding();
    forget_every_mark();
}
