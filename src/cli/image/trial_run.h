/* --from-run: finds the libraries that a program opens while it runs. */
#ifndef CLI_IMAGE_TRIAL_RUN_H
#define CLI_IMAGE_TRIAL_RUN_H

#include "../options.h"
#include "../survey.h"

/* Runs the program as `run` does, and gives up unless it succeeds. A library's name is its path if
   the program asked for it by one. */
Libraries libraries_of_run(const Options *options, const char *workspace);

#endif
