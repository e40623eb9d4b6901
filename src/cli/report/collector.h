/* Receives the record of each process that uses CUDA, and learns how that process ends. */
#ifndef REPORT_COLLECTOR_H
#define REPORT_COLLECTOR_H

#include "cli/text.h"
#include "observe/process_record.h"

typedef struct {
    const ProcessRecord *record;
    int pid;        /* as this process sees it */
    int handle;     /* a pidfd, or -1 */
    int status;     /* as wait gives it, or UNKNOWN */
    int64_t end_ns; /* 0 unless its end was seen */
    bool is_running;
} Process;

typedef struct {
    const char *name;
    int listener;
    int events; /* readable when `collect` has something to do */
    Process *processes;
    size_t count, unrecorded;
} Collector;

/* Sets the variable that leads recorders here. Returns false with errno set. */
bool open_collector(Collector *collector, bool wants_trace);
void collect(Collector *collector);
/* Brings what is known of its end up to date. */
void look_at(Process *process);
/* Returns the ids of the job's processes that still run, and have sent no record. */
List find_others_running(const Collector *collector);

#endif
