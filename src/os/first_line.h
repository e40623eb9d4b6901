#ifndef OS_FIRST_LINE_H
#define OS_FIRST_LINE_H

#include <stdbool.h>
#include <stdio.h>

/* Keeps the line's end, and is no cancellation point. */
static inline bool read_first_line(const char *path, char *line, int size) {
    FILE *file = fopen(path, "rce");
    const bool is_read = file && fgets(line, size, file);
    if (file)
        fclose(file);
    return is_read;
}

#endif
