#include "preload/entries.h"

#include <string.h>

typedef struct {
    const char *start, *separators;
    const char *marks[3]; /* an entry is ours if it contains any of these */
} Variable;

static const Variable VARIABLES[] = {
    {"LD_PRELOAD=", ": ", {PRELOAD_STEM}},
    {"LD_LIBRARY_PATH=",
     ":;",
     {"/cudart-lite/front/preload/", "/cudart-lite/12/preload/", "/cudart-lite/13/preload/"}},
    {"ASAN_OPTIONS=", ": ,", {ASAN_ENTRY}}};

static bool is_ours(const Variable *variable, const char *entry, size_t length) {
    for (size_t i = 0; i < sizeof variable->marks / sizeof *variable->marks; i++)
        if (variable->marks[i] &&
            memmem(entry, length, variable->marks[i], strlen(variable->marks[i])))
            return true;
    return false;
}

/* Removes each entry of ours with one separator. Other empty entries stay, since in a search path
   they mean the current folder. */
static bool remove_from(char *list, const Variable *variable) {
    bool removed = false;
    for (char *entry = list; *entry;) {
        const size_t length = strcspn(entry, variable->separators);
        char *next = entry + length + (entry[length] != '\0');
        if (!is_ours(variable, entry, length)) {
            entry = next;
            continue;
        }
        if (entry[length] == '\0' && entry > list)
            entry--;
        memmove(entry, next, strlen(next) + 1);
        removed = true;
    }
    return removed;
}

bool remove_launcher_entries(char **environment) {
    bool removed = false;
    char **kept = environment;
    for (; *environment; environment++) {
        bool emptied = false;
        for (size_t i = 0; i < sizeof VARIABLES / sizeof *VARIABLES; i++) {
            const size_t start = strlen(VARIABLES[i].start);
            if (strncmp(*environment, VARIABLES[i].start, start) == 0 &&
                remove_from(*environment + start, &VARIABLES[i])) {
                removed = true;
                emptied = (*environment)[start] == '\0';
            }
        }
        if (!emptied)
            *kept++ = *environment;
    }
    *kept = NULL;
    return removed;
}

static void reverse(char *start, char *end) {
    while (start < --end) {
        const char first = *start;
        *start++ = *end;
        *end = first;
    }
}

static char *start_of_entry(char *list, char *inside) {
    while (inside > list && !strchr(VARIABLES[0].separators, inside[-1]))
        inside--;
    return inside;
}

/* Swaps two parts of the list: from our first entry to our last, and all that follows. */
bool move_launcher_entries_behind(char *preloaded, const char *library) {
    char *first = strstr(preloaded, PRELOAD_STEM);
    char *gap = first;
    for (char *at = first; at; at = strstr(gap, PRELOAD_STEM))
        gap = at + strcspn(at, VARIABLES[0].separators);
    if (!first || !strstr(gap, library))
        return false;
    first = start_of_entry(preloaded, first);
    char *end = gap + strlen(gap);
    reverse(first, gap);
    reverse(gap + 1, end);
    reverse(first, end);
    return true;
}
