/* File names in which %p stands for the process id. */
#ifndef OS_PROCESS_PATTERN_H
#define OS_PROCESS_PATTERN_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

/* `folder` comes first, and may be empty. Returns false if the path is too long. */
static inline bool expand_process_pattern(const char *folder, const char *pattern,
                                          char path[PATH_MAX]) {
    int length = snprintf(path, PATH_MAX, "%s%s", folder, *folder ? "/" : "");
    for (const char *at = pattern; *at && length < PATH_MAX; at++) {
        const size_t room = PATH_MAX - (size_t)length;
        const bool is_process = at[0] == '%' && at[1] == 'p';
        length += is_process ? snprintf(path + length, room, "%d", (int)getpid())
                             : snprintf(path + length, room, "%c", *at);
        at += is_process;
    }
    return length < PATH_MAX;
}

#endif
