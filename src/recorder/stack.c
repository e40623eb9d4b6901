/* The unwinder takes a microsecond for each frame, which is too slow for every launch. So the size
   of each frame that it has seen is remembered, and later walks only add those up. */
#include "recorder/stack.h"

#include "recorder/table.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unwind.h>

enum {
    KNOWN_FRAMES = 1 << 17,
    PROBES = 8,
    FEWEST_FRAMES_IN_HASTE = 8, /* to get past ours and the runtime's */
    SIZE_BITS = 16,
    /* In place of a size in words. */
    UNKNOWN = 0,
    OUTERMOST = (1 << SIZE_BITS) - 2,
    VARIABLE = (1 << SIZE_BITS) - 1
};

/* Each holds a return address, and below it the size of the frame that it returns into. */
static _Atomic uint64_t known[KNOWN_FRAMES];

static _Atomic uint64_t *entry_for(uintptr_t address) {
    size_t at = fold(0, address) % KNOWN_FRAMES;
    for (int probe = 1; probe < PROBES && known[at] && known[at] >> SIZE_BITS != address; probe++)
        at = (at + 1) % KNOWN_FRAMES;
    return &known[at];
}

static unsigned size_at(uintptr_t address) {
    const uint64_t entry = *entry_for(address);
    return entry >> SIZE_BITS == address ? entry & VARIABLE : UNKNOWN;
}

static void learn(uintptr_t address, size_t size) {
    const unsigned before = size_at(address);
    const bool steady = size > 0 && size <= OUTERMOST && (before == UNKNOWN || before == size);
    *entry_for(address) = (uint64_t)address << SIZE_BITS | (steady ? size : VARIABLE);
}

/* Returns NULL on a stack that is not the thread's own, such as a coroutine's. */
static const uintptr_t *top_of_stack(const uintptr_t *inside) {
    static _Thread_local const uintptr_t *bottom, *top;
    static _Thread_local bool asked;
    pthread_attr_t attributes;
    if (!asked && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        size_t size = 0;
        pthread_attr_getstack(&attributes, (void **)&bottom, &size);
        pthread_attr_destroy(&attributes);
        top = (const uintptr_t *)((const char *)bottom + size);
    }
    asked = true;
    return inside > bottom && inside < top ? top : NULL;
}

/* `above` is the address just above a return address. */
static bool walk_by_sizes(Stack *stack, const uintptr_t *above, bool in_haste) {
    const unsigned enough = in_haste ? FEWEST_FRAMES_IN_HASTE : MOST_FRAMES;
    const uintptr_t *top = top_of_stack(above);
    for (stack->depth = 0; top && above <= top;) {
        const unsigned size = size_at(above[-1]);
        if (size == UNKNOWN || (size == VARIABLE && stack->depth + 1 < enough))
            return false;
        stack->returns[stack->depth++] = above[-1];
        if (size == OUTERMOST || size == VARIABLE || stack->depth == MOST_FRAMES)
            return true;
        above += size;
    }
    return false;
}

typedef struct {
    Stack *stack;
    const uintptr_t *start;
    const uintptr_t *above_last; /* NULL unless the last return address lay just below it */
} Unwinding;

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *data) {
    Unwinding *walk = data;
    Stack *stack = walk->stack;
    const uintptr_t *above = (const uintptr_t *)_Unwind_GetCFA(context);
    const uintptr_t address = _Unwind_GetIP(context);
    if (address == 0 || (stack->depth == 0 && above != walk->start))
        return _URC_NO_REASON;
    if (walk->above_last && stack->depth > 0)
        learn(stack->returns[stack->depth - 1], (size_t)(above - walk->above_last));
    walk->above_last = NULL;
    if (stack->depth == MOST_FRAMES)
        return _URC_NORMAL_STOP;
    stack->returns[stack->depth++] = address;
    if (top_of_stack(above) && above[-1] == address)
        walk->above_last = above;
    return _URC_NO_REASON;
}

__attribute__((noinline)) void walk_stack(Stack *stack, bool in_haste) {
    Unwinding walk = {stack, __builtin_dwarf_cfa(), NULL};
    if (walk_by_sizes(stack, walk.start, in_haste))
        return;
    stack->depth = 0;
    _Unwind_Backtrace(visit, &walk);
    if (walk.above_last)
        learn(stack->returns[stack->depth - 1], OUTERMOST);
}
