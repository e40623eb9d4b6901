/* The files that a report writes. None of them may cost the user anything that they already have.
 */
#ifndef REPORT_OUTPUT_H
#define REPORT_OUTPUT_H

#include "cli/report/writers.h"

typedef struct {
    const char *path; /* NULL if it was not asked for */
    void (*write)(FILE *, const Findings *);
    FILE *file;
} Output;

/* Call before the program runs, so that a wrong path costs no run. Returns false after a message,
   having emptied neither file. */
bool open_outputs(Output *json, Output *trace, char *const *command);
void finish_output(const Output *output, const Findings *findings);

#endif
