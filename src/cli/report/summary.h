/* What a report says about one process. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "cli/fatbins.h"
#include "cli/report/rows.h"
#include "cli/report/standing.h"

typedef enum {
    RUNNING,
    ENDED_WELL,
    ENDED_BADLY,
    ENDED_UNSEEN /* with a status that is not known */
} Ending;

typedef enum {
    ALL_WELL,
    NO_FINDING,
    LEAKED,
    UNSUCCESSFUL,
    WAITING,
    FAILED
} Severity;

typedef struct {
    Failure failure;
    bool got_over;
} Error;

typedef struct {
    const ProcessRecord *record;
    int pid, status; /* the status as wait gives it, or UNKNOWN */
    const char *command;
    Ending ending;
    Severity severity;
    Standing standing;
    bool differs; /* from most other ranks */
    List unseen;  /* sentences on what is missing from the record */

    Exhaustion exhaustion;
    bool got_over_exhaustion;
    Rows holders; /* at that time */
    uint64_t allocated_bytes, cached_bytes, outside_bytes;
    Error errors[MOST_ERRORS]; /* latest first */
    size_t error_count;

    Rows leaks;
    Rows kept; /* held at the end too, but no sign of a mistake */
    Rows blocking;
    Target target;
    const char *unfit_file; /* NULL if no file on the stack explains the unfit code */
    KernelFit fit;
} Summary;

/* If the job has succeeded, a process whose status is unknown is not taken to have failed. */
Summary summarise(const Process *process, bool job_succeeded);
/* True if much went through the host although peer access was to be had. */
bool missed_peer_access(const Traffic *traffic);
/* A graph has several. An empty name stands for one that is unknown, or for more. */
List kernels_of(const Summary *summary, const Work *work);
const char *call_at(const Summary *summary, uint32_t site);
const char *place_at(const Summary *summary, uint32_t site);

#endif
