/* The parts of the texts for people. */
#ifndef REPORT_PHRASES_H
#define REPORT_PHRASES_H

#include "cli/report/findings.h"

#include <stdio.h>

enum {
    ROWS_SHOWN = 5
};

/* Writes one line, in which a program's names stay text. */
void say(FILE *file, const char *pattern, ...) __attribute__((format(printf, 2, 3)));

const char *size_text(uint64_t bytes);
const char *time_text(uint64_t ns);
const char *counted(uint64_t count, const char *noun);
/* Such as "exited with status 1", of a status as wait gives it. */
const char *end_text(int status);
/* Such as "cuMemAlloc at app.cu:7 in main". */
const char *call_text(const Summary *summary, uint32_t site);

void write_holdings(FILE *file, Rows list, size_t shown);
void write_work(FILE *file, const Summary *summary, const Work *work);

/* The sections that a report and a status share. */
void write_heading(FILE *file, const Summary *summary);
void write_failures(FILE *file, const Summary *summary);
void write_failures_got_over(FILE *file, const Summary *summary);
void write_standing(FILE *file, const Summary *summary);
void write_who_differs(FILE *file, const Findings *findings);
void write_unseen(FILE *file, const Summary *summary);
void write_unrecorded(FILE *file, const Findings *findings);

#endif
