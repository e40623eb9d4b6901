/* The calls of our own runtime, which finds some errors without asking the driver. */
#ifndef RECORDER_RUNTIME_CALLS_H
#define RECORDER_RUNTIME_CALLS_H

#include "observe/process_record.h"

#include <stdbool.h>

/* Returns true if the thread is in our runtime, whose result tells whether this was a failure. */
bool leave_to_runtime(Failure failure, bool is_kept, bool was_query);

#endif
