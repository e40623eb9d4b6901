/* Lists the return addresses on the caller's stack. */
#ifndef RECORDER_STACK_H
#define RECORDER_STACK_H

#include "observe/process_record.h"

typedef struct {
    unsigned depth;
    uintptr_t returns[MOST_FRAMES]; /* innermost first */
} Stack;

/* Returns a key for the list. */
uint64_t walk_stack(Stack *stack);

#endif
