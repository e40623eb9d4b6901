/* The contexts that the program has used. What they held is forgotten when they end. */
#ifndef RECORDER_CONTEXTS_H
#define RECORDER_CONTEXTS_H

#include "recorder/behind.h"

enum {
    MOST_CONTEXTS = 128,
    NO_CONTEXT = MOST_CONTEXTS
};

/* Returns the context's index. NULL stands for the current context. */
unsigned context_index(CUcontext context);
/* Returns -1 for NO_CONTEXT. */
int device_of_context(unsigned index);

void note_context_destroyed(CUcontext context);
void note_device_reset(int device);

#endif
