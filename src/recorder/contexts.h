/* The contexts that the program has used. What they held is forgotten when they end. */
#ifndef RECORDER_CONTEXTS_H
#define RECORDER_CONTEXTS_H

#include "observe/process_record.h"
#include "recorder/behind.h"

enum {
    NO_CONTEXT = MOST_CONTEXTS
};

/* Returns the context's index. NULL stands for the current context. */
unsigned context_index(CUcontext context);
unsigned context_of_stream(CUstream stream);
/* Returns UNKNOWN for NO_CONTEXT. */
int device_of_context(unsigned index);
/* Makes the context current until cuCtxPopCurrent. */
bool push_context(unsigned index);
/* The current one if it is of that device, or else another, or NO_CONTEXT. */
unsigned context_on_device(int device);

void note_context_started(CUcontext context, bool is_primary, uint32_t site);
void note_context_destroyed(CUcontext context);
/* Returns the context with which the current one's memory ends: for a green one, the primary. */
unsigned owner_of_memory(void);
/* After a call that may have ended it. */
void check_primary_context(int device, bool was_reset, bool keeps_holdings);
/* For a forked child. */
void forget_every_context(void);

#endif
