/* Finds programs and captures their output. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "text.h"

/* Searches as execvp does. Returns NULL if the program is not found. */
const char *find_program(const char *name);
/* Runs a program and returns its stdout, split at `separator`. Its stdin and stderr are /dev/null.
   `settings` are extra NAME=VALUE items for its environment. Both arrays end with NULL. */
List output_of(const char *const arguments[], const char *const settings[], char separator);

/* Runs a program from PATH with this command's input and output. Returns true if it exits with 0.
 */
bool succeeds(const char *const arguments[]);

#endif
