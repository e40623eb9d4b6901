/* Lists the return addresses on the caller's stack. */
#ifndef RECORDER_STACK_H
#define RECORDER_STACK_H

#include "observe/process_record.h"

typedef struct {
    unsigned depth;
    uintptr_t returns[MOST_FRAMES]; /* innermost first */
} Stack;

/* With `in_haste`, the list may end at a frame of variable size, which only the slow unwinder can
   get past. */
void walk_stack(Stack *stack, bool in_haste);

#endif
