#include "cli/text.h"

#include "cli/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void out_of_memory(void) {
    fputs("cudart-lite: out of memory\n", stderr);
    exit(STATUS_NOT_RUN);
}

char *format(const char *pattern, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, pattern);
    const int length = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    if (length < 0)
        out_of_memory();
    return text;
}

void *new_array(size_t count, size_t size) {
    void *array = calloc(count + 1, size);
    if (!array)
        out_of_memory();
    return array;
}

/* The capacity doubles whenever the count reaches a power of two. */
void *with_room_for_more(void *array, size_t count, size_t size) {
    void *grown =
        (count & (count - 1)) == 0 ? realloc(array, (count ? 2 * count : 1) * size) : array;
    if (!grown)
        out_of_memory();
    return grown;
}

void append(List *list, const char *item) {
    list->items = (const char **)with_room_for_more((void *)list->items, list->count, sizeof item);
    list->items[list->count++] = item;
}

bool contains(const List *list, const char *item) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], item) == 0)
            return true;
    return false;
}

const char *some_of(const List *list) {
    enum {
        SHOWN = 3
    };
    const char *text = "";
    for (size_t i = 0; i < list->count && i < SHOWN; i++)
        text = format("%s%s%s", text, i ? ", " : "", list->items[i]);
    return list->count > SHOWN ? format("%s and %zu more", text, list->count - SHOWN) : text;
}

List split(const char *text, char separator) {
    List parts = {0};
    for (const char *end = NULL; text; text = *end ? end + 1 : NULL) {
        end = strchrnul(text, separator);
        append(&parts, format("%.*s", (int)(end - text), text));
    }
    return parts;
}

bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

const char *folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? format("%.*s", (int)(slash - path), path) : ".";
}
