/* Strings stored end to end. Unlike an array of pointers, this needs no relocations. */
#ifndef OS_STRING_LIST_H
#define OS_STRING_LIST_H

#include <string.h>

static inline const char *nth_string(const char *list, size_t index) {
    for (; index > 0; index--)
        list += strlen(list) + 1;
    return list;
}

#endif
