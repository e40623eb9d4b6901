/* The unwinder takes a microsecond for each frame, which is too slow for every launch. So the size
   of each frame that it has seen is remembered, and later walks only add those up. A size is kept
   for a path: the depth at which the walk began, and the return addresses so far. That also fixes
   the size of a frame that is realigned or has an array of variable length. */
#include "recorder/stack.h"

#include "observe/fold.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unwind.h>

enum {
    KNOWN_FRAMES = 1 << 17,
    PROBES = 4,
    SIZE_BITS = 20,
    /* In place of a size in words. */
    UNSEEN = 0,
    OUTERMOST = (1 << SIZE_BITS) - 1
};

/* Each holds the high bits of a path's key, and below them the size of the path's last frame. */
static _Atomic uint64_t known[KNOWN_FRAMES];

static bool is_for(uint64_t entry, uint64_t path) {
    return (entry ^ path) >> SIZE_BITS == 0;
}

static _Atomic uint64_t *entry_for(uint64_t path) {
    size_t at = path % KNOWN_FRAMES;
    for (int probe = 1; probe < PROBES && known[at] && !is_for(known[at], path); probe++)
        at = (at + 1) % KNOWN_FRAMES;
    return &known[at];
}

static unsigned size_at(uint64_t path) {
    const uint64_t entry = *entry_for(path);
    return is_for(entry, path) ? entry & OUTERMOST : UNSEEN;
}

static void learn(uint64_t path, size_t size) {
    if (size <= OUTERMOST)
        *entry_for(path) = path >> SIZE_BITS << SIZE_BITS | size;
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

typedef struct {
    Stack *stack;
    const uintptr_t *start, *top;
    const uintptr_t *above; /* just above the last return address, or NULL if that lay elsewhere */
    uint64_t path, key;
} Walk;

static Walk begin_walk(Stack *stack, const uintptr_t *start) {
    const uintptr_t *top = top_of_stack(start);
    stack->depth = 0;
    return (Walk){stack, start, top, top ? start : NULL, top ? fold(0, (uint64_t)(top - start)) : 0,
                  0};
}

static void add_frame(Walk *walk, uintptr_t address) {
    walk->stack->returns[walk->stack->depth++] = address;
    walk->path = fold(walk->path, address);
    walk->key = fold(walk->key, address);
}

static bool walk_by_sizes(Walk *walk) {
    while (walk->above && walk->above <= walk->top) {
        add_frame(walk, walk->above[-1]);
        const unsigned size = size_at(walk->path);
        if (size == UNSEEN || size == OUTERMOST || walk->stack->depth == MOST_FRAMES)
            return size != UNSEEN;
        walk->above += size;
    }
    return false;
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *data) {
    Walk *walk = data;
    const uintptr_t *above = (const uintptr_t *)_Unwind_GetCFA(context);
    const uintptr_t address = _Unwind_GetIP(context);
    if (address == 0 || (walk->stack->depth == 0 && above != walk->start))
        return _URC_NO_REASON;
    const bool is_in_place =
        walk->above && above >= walk->above && above <= walk->top && above[-1] == address;
    if (is_in_place && walk->stack->depth > 0)
        learn(walk->path, (size_t)(above - walk->above));
    walk->above = is_in_place ? above : NULL;
    add_frame(walk, address);
    return walk->stack->depth == MOST_FRAMES ? _URC_NORMAL_STOP : _URC_NO_REASON;
}

__attribute__((noinline)) uint64_t walk_stack(Stack *stack) {
    Walk walk = begin_walk(stack, __builtin_dwarf_cfa());
    if (walk_by_sizes(&walk))
        return walk.key;
    walk = begin_walk(stack, walk.start);
    _Unwind_Backtrace(visit, &walk);
    if (walk.above && stack->depth > 0)
        learn(walk.path, OUTERMOST);
    return walk.key;
}
