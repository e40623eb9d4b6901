/* Python loads the runtime late, so its environment's packages say which one it will be. */
#ifndef CLI_PYTHON_H
#define CLI_PYTHON_H

#include "survey.h"

/* The interpreter that the program is, or that its first lines name. Else null. */
const char *python_behind(const char *program);
/* Starts the interpreter once, to ask. */
List ask_for_search_path(const char *interpreter);
/* Runs nothing, and so finds only the packages that are installed beside the interpreter. */
List guess_search_path(const char *interpreter);
void survey_packages(List folders, Survey *survey);

#endif
