/* Adds the launcher's entries to this process's environment. */
#ifndef RUN_VARIABLES_H
#define RUN_VARIABLES_H

#include "cli/survey.h"

/* Each returns NULL on success, or the reason for failing. */
const char *add_runtime(int major, const Survey *survey);
const char *add_front(void);
/* Returns what add_front would, and adds nothing. */
const char *why_no_front(void);

/* Returns the major version that an enclosing launcher chose, or 0. */
int inherited_major(void);

#endif
