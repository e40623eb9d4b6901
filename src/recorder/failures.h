/* Records the failures that a report explains. */
#ifndef RECORDER_FAILURES_H
#define RECORDER_FAILURES_H

#include "observe/process_record.h"
#include "recorder/behind.h"

/* True for an error with which a kernel ends its context. */
bool is_fault(CUresult result);
bool is_explained(CUresult result);

/* `asked_bytes` is 0 unless the call allocates. */
void note_failure(CUresult result, uint32_t site, uint64_t asked_bytes);
/* For a launch that returned the fault itself, as under CUDA_LAUNCH_BLOCKING. */
void blame_if_alone(const Suspect *launch);
/* An allocator that frees its cache and tries again has not run out of memory. */
void note_allocated(uint64_t bytes);

#endif
