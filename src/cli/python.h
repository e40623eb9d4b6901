/* Python loads the CUDA runtime with dlopen, so its installed packages show which one it will
   use. */
#ifndef CLI_PYTHON_H
#define CLI_PYTHON_H

#include "cli/python_path.h"
#include "cli/survey.h"

void survey_packages(List folders, Survey *survey);
void note_known_packages(List folders, Survey *survey);

#endif
