/* The doctor's findings, and the two ways to print them. */
#ifndef DOCTOR_FINDINGS_H
#define DOCTOR_FINDINGS_H

#include "cli/doctor/machine.h"

typedef struct {
    Machine machine;
    const char *file; /* NULL if none was named */
    Survey survey;
    List majors, missing_imports;
    const char *front_reason; /* why the driver front is off, or NULL if it is on */
    bool runtime_serves;      /* our runtime would serve the file */
    List problem_codes, problems;
} Report;

void print_as_text(const Report *report);
void print_as_json(const Report *report);

#endif
