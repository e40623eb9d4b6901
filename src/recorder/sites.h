/* Gives each place that calls the driver an index into the record's sites. */
#ifndef RECORDER_SITES_H
#define RECORDER_SITES_H

#include "observe/process_record.h"

/* `symbol` must be a constant string. A line of Python stands in for the native frames, unless
   the call has failed: they then show which file's code did not load. */
uint32_t site_of_caller(const char *symbol, CallClass call_class, Resource resource,
                        bool has_failed);

#endif
