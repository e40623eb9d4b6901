/* Finding programs, and asking them things. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "text.h"

/* As execvp would find it, or null. */
const char *find_program(const char *name);
/* What the program prints, split at `separator`. It gets no input, and its errors are dropped.
   `setting` is one more NAME=VALUE for its environment, or null. */
List output_of(const char *const arguments[], const char *setting, char separator);

#endif
