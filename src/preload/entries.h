/* The entries that the launcher adds to the environment. Each has a name that nothing else has, so
   that it can be taken out again without touching the user's own. */
#ifndef PRELOAD_ENTRIES_H
#define PRELOAD_ENTRIES_H

#include <stdbool.h>

/* How the names of the preload libraries begin. */
#define PRELOAD_STEM "cudart-lite-preload-"
/* Users write this option with 0. */
#define ASAN_ENTRY "verify_asan_link_order=no"

/* Edits the strings and the array in place. Returns true if there was any such entry. */
bool remove_launcher_entries(char **environment);
/* Edits the value of LD_PRELOAD in place. Returns false unless that library came after ours. */
bool move_launcher_entries_behind(char *preloaded, const char *library);

#endif
