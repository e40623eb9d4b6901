/* The three forms of a report. */
#ifndef REPORT_WRITERS_H
#define REPORT_WRITERS_H

#include "cli/report/summary.h"

#include <stdio.h>

typedef struct {
    const char *program;
    Outcome outcome;
    Summary *summaries; /* in the order in which the processes first used CUDA */
    size_t count, unrecorded;
} Findings;

void write_text(FILE *file, const Findings *findings);
void write_json(FILE *file, const Findings *findings);
void write_trace(FILE *file, const Findings *findings);

#endif
