/* Where a process stands, or stood when it ended: its threads' calls and its streams' work. */
#ifndef REPORT_STANDING_H
#define REPORT_STANDING_H

#include "cli/report/collector.h"

typedef struct {
    Thread *waits; /* longest first */
    size_t wait_count;
    Thread last_call; /* of the other threads; its id is 0 if there is none */
    Work *unfinished; /* the oldest of each stream */
    size_t unfinished_count;
    int64_t at_ns;        /* 0 if the time of its end is not known */
    const char *likeness; /* equal for processes that stand at the same places */
} Standing;

Standing standing_of(const Process *process);
/* True also if it is not known how long. */
bool has_waited(const Standing *standing, int64_t ns);
/* True if a thread is in a wait that began after one time and not after the other. */
bool has_wait_from(const ProcessRecord *record, int64_t after_ns, int64_t until_ns, int64_t now);

#endif
