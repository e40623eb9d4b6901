/* Keeps a name from a program or a path as plain text, whatever bytes it has. */
#ifndef CLI_QUOTING_H
#define CLI_QUOTING_H

#include <stdbool.h>
#include <stdio.h>

/* Writes `before` as it is, and then the text as a JSON string, or null. */
void put_json_string(FILE *file, const char *before, const char *text);
const char *truth(bool value);
/* Escapes what a terminal would act on. */
const char *printable(const char *text);

#endif
