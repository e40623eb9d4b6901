/* Finds the folders in which a Python interpreter looks for packages. */
#ifndef CLI_PYTHON_PATH_H
#define CLI_PYTHON_PATH_H

#include "cli/text.h"

/* Returns the program if it is a Python interpreter, or the one that its shebang names, or NULL. */
const char *python_behind(const char *program);
/* Reads the layout of the interpreter's environment, and runs nothing. */
List read_search_path(const char *interpreter);
/* Runs it once to get its sys.path. That is for a wrapper, such as a shim of pyenv. */
List ask_for_search_path(const char *interpreter);

/* The folder's name may contain glob characters. */
List files_matching(const char *folder, const char *pattern);

#endif
