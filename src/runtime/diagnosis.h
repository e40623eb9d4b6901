/* Puts the outcome of the runtime's start into words. */
#ifndef RUNTIME_DIAGNOSIS_H
#define RUNTIME_DIAGNOSIS_H

#include "driver/driver.h"

/* The cause of a failed start, and its fix. Null without memory. */
char *explain_failed_start(Status status);
/* The file that holds an address, or "". */
const char *file_holding(const void *address);

#endif
