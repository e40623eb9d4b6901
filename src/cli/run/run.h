/* The two steps of `run`, which `report` takes too. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "cli/options.h"
#include "cli/run/launch.h"

/* Prints why, if nothing serves the program. It exits if a memory limit would not hold. */
Launch set_up_to_run(const Options *options);
/* Returns only if it fails, with the exit status. */
int become_program(char **arguments);

#endif
