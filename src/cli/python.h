/* Python loads the CUDA runtime with dlopen, so its installed packages show which one it will
   use. */
#ifndef CLI_PYTHON_H
#define CLI_PYTHON_H

#include "cli/survey.h"

/* Returns the program if it is a Python interpreter, or the one that its shebang names, or NULL. */
const char *python_behind(const char *program);
/* Runs the interpreter once to get its sys.path. */
List ask_for_search_path(const char *interpreter);
/* Runs nothing, and so finds only the packages that are installed beside the interpreter. */
List guess_search_path(const char *interpreter);
void survey_packages(List folders, Survey *survey);

#endif
