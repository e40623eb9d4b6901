/* The forms of a report and of a status. */
#ifndef REPORT_WRITERS_H
#define REPORT_WRITERS_H

#include "cli/report/findings.h"

#include <stdio.h>

void write_text(FILE *file, const Findings *findings);
void write_json(FILE *file, const Findings *findings);
void write_trace(FILE *file, const Findings *findings);

/* `stuck_ns` is 0 unless a wait of that length is the occasion. */
void write_status_text(FILE *file, const Findings *findings, int64_t stuck_ns);
void write_status_json(FILE *file, const Findings *findings);

#endif
