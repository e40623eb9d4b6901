/* Reads a length of time as people type it. */
#ifndef CLI_DURATION_H
#define CLI_DURATION_H

#include <stdbool.h>
#include <stdint.h>

/* Takes such as 60, 60s, "2 min" or 1.5h. Returns false unless it is from 1 ms to a year. */
bool parse_duration(const char *text, int64_t *ns);

#endif
