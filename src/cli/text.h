/* Strings and lists of them. The command is short-lived, so nothing is freed. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char **items;
    size_t count;
} List;

/* These exit if memory runs out. */
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
void *new_array(size_t count, size_t size) __attribute__((returns_nonnull));
/* For an array that began as NULL, and has grown by one at a time. */
void *with_room_for_more(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
void append(List *list, const char *item);

bool contains(const List *list, const char *item);
/* Formats the first few items, and says how many more there are. */
const char *some_of(const List *list);
List split(const char *text, char separator);

bool starts_with(const char *text, const char *start);
const char *folder_of(const char *path);

#endif
