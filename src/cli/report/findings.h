/* What a report or a status says about a whole job. */
#ifndef REPORT_FINDINGS_H
#define REPORT_FINDINGS_H

#include "cli/report/summary.h"

typedef struct {
    char **command;
    int pid, status; /* the status as wait gives it */
    int64_t start_ns, end_ns;
    Collector collector;
} Job;

typedef struct {
    const Job *job;
    Summary *summaries; /* in the order in which the processes first used CUDA */
    size_t count;
    size_t alike;        /* the ranks from which those that `differ` do, or 0 */
    List others_running; /* their ids */
} Findings;

Findings examine_ended(Job *job);
/* It leaves out the processes that are over and done with. */
Findings examine_running(Job *job);
/* Returns the summaries, with those first that a reader needs most. */
const Summary **in_order_of_interest(const Findings *findings);

#endif
