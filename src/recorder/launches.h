/* Tracks which launches have finished. After each one, the stream writes a word of pinned memory. A
   fault stops those writes, so the first launch without its word is the one that was running. */
#ifndef RECORDER_LAUNCHES_H
#define RECORDER_LAUNCHES_H

#include "observe/process_record.h"
#include "recorder/behind.h"

typedef struct {
    _Atomic uint32_t *word; /* NULL if the launch cannot be tracked */
    CUdeviceptr on_device;
    uint32_t value;
} Mark;

/* Call before the launch, and one of the other two after it. */
Mark claim_mark(const Suspect *launch, CUstream stream, uint32_t thread);
CUresult queue_mark(Mark mark, CUstream stream);
void cancel_mark(Mark mark);

/* The caller of these holds the record's lock. */
void forget_launches_of(unsigned context);
/* Adds the context's launches that may have faulted to the record. */
void list_suspects(unsigned context);

#endif
