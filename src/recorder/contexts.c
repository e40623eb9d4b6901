#include "recorder/contexts.h"

#include "recorder/holdings.h"
#include "recorder/launches.h"
#include "recorder/record.h"
#include "recorder/traffic.h"

typedef struct {
    CUcontext handle; /* NULL in a free entry */
    ContextId id;
    int device;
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
    forget_launches_of(index);
    forget_peers_of(index);
    contexts[index].handle = NULL;
}

static int ask_for_device(CUcontext context) {
    int device = -1;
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
    index = index == NO_CONTEXT ? find(NULL) : index;
    if (index != NO_CONTEXT)
        contexts[index] = context;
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
    return known || !has_id ? index : add((Context){context, id, ask_for_device(context)});
}

int device_of_context(unsigned index) {
    return index == NO_CONTEXT ? -1 : contexts[index].device;
}

void note_context_destroyed(CUcontext context) {
    lock_record();
    const unsigned index = find(context);
    if (index != NO_CONTEXT)
        forget(index);
    unlock_record();
}

void note_device_reset(int device) {
    for (unsigned index = 0; index < MOST_CONTEXTS; index++) {
        ContextId id = 0;
        lock_record();
        const Context context = contexts[index];
        unlock_record();
        if (context.handle && context.device == device &&
            (behind.cuCtxGetId(context.handle, &id) != CUDA_SUCCESS || id != context.id))
            note_context_destroyed(context.handle);
    }
}
