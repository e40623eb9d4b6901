/* Finds programs and captures their output. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "cli/text.h"

#include <sys/stat.h>

/* Searches as execvp does. Returns NULL if the program is not found. */
const char *find_program(const char *name);
/* True if the file begins with this text, which may have up to 15 characters. */
bool begins_with(const char *path, const char *text);
bool is_same_file(const char *path, const struct stat *file);
/* Returns it without its line break, or NULL if the file has none or cannot be read. */
const char *first_line_of(const char *path);
/* True for an ELF file or a script. */
bool holds_code(const char *path);
/* Runs a program and returns its stdout, split at `separator`. Its stdin and stderr are /dev/null.
   `settings` are extra NAME=VALUE items for its environment. Both arrays end with NULL. */
List output_of(const char *const arguments[], const char *const settings[], char separator);

/* Returns false if there is neither input nor an end of it in that time. */
bool becomes_readable(int descriptor, int seconds);
/* Runs a program from PATH with this command's input and output. Returns true if it exits with 0.
 */
bool succeeds(const char *const arguments[]);

#endif
