/* Explains why the runtime could not start. */
#ifndef RUNTIME_DIAGNOSIS_H
#define RUNTIME_DIAGNOSIS_H

#include "driver/driver.h"

/* Returns the cause and its fix, or NULL if memory runs out. */
char *explain_failed_start(Status status);
/* Returns the name of the loaded file that contains an address, or "". */
const char *file_holding(const void *address);

#endif
