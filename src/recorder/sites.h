/* Gives each place that makes a call an index into the record's sites. */
#ifndef RECORDER_SITES_H
#define RECORDER_SITES_H

#include "observe/process_record.h"

/* `symbol` must be a constant string. A line of Python stands in for the native frames, unless
   those are wanted too: they show which library allocated, or whose code did not load. */
uint32_t site_of_caller(const char *symbol, CallClass call_class, bool wants_frames);

#endif
