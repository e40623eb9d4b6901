/* Records the calls that fail. */
#ifndef RECORDER_FAILURES_H
#define RECORDER_FAILURES_H

#include "recorder/call.h"

/* True for an error that ends a context, after which every call fails. */
bool is_fault(CUresult result);

/* For every call, since a success can undo a failure. */
void note_result(const Call *call);
/* An allocator that frees its cache and tries again has not run out of memory. The caller holds the
   record's lock. */
void note_allocated(uint64_t bytes);

Failure new_failure(const char *symbol, int code, const char *error, int device);
/* Keeps it among the last errors. */
Failure *keep_error(Failure failure);
void keep_exhaustion(Failure failure, bool is_pytorchs);

#endif
