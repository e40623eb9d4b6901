/* --from-run: finds the libraries that a program opens while it runs. */
#ifndef IMAGE_TRIAL_RUN_H
#define IMAGE_TRIAL_RUN_H

#include "cli/options.h"
#include "cli/survey.h"

/* Runs the program as `run` does, and gives up unless it succeeds. A library's name is its path if
   the program asked for it by one. */
Libraries libraries_of_run(const Options *options, const char *workspace);

#endif
