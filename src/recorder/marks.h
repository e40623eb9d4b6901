/* Tracks which launches and copies have finished. After each one, the stream writes a word of the
   record. So the first without its word is the one that runs, or that ran when a fault came. */
#ifndef RECORDER_MARKS_H
#define RECORDER_MARKS_H

#include "observe/process_record.h"
#include "recorder/behind.h"

typedef struct {
    uint32_t *word; /* NULL if the work cannot be tracked */
    CUdeviceptr on_device;
    uint32_t value;
    uint64_t stream;
} Mark;

/* Call before the work is queued. It fills in where the work runs. */
Mark claim_mark(Work *work, CUstream stream);
/* Call after it. Returns false if queued work is left without a mark. */
bool settle_mark(Mark mark, CUstream stream, bool was_queued);
/* True if the latest work of any stream has not finished. */
bool is_device_busy(void);

/* The caller holds the record's lock. */
void forget_marks_of(unsigned context);
/* For a forked child. */
void forget_every_mark(void);

#endif
