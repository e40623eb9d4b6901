/* Questions for the dynamic loader. None of them passes through our dlopen. */
#ifndef PRELOAD_LOADER_H
#define PRELOAD_LOADER_H

#include <limits.h>
#include <stdbool.h>

typedef void *Dlopen(const char *path, int mode);
/* Returns the dlopen that ours stands in front of. */
Dlopen *next_dlopen(void);

/* Returns a handle of the loaded file that holds the address, or else of the program. */
void *file_at(const void *address);
bool is_in_driver(const void *address);

/* Searches the folders that `requester` would, as if nothing had that name yet. */
bool find_on_search_path(const char *name, void *requester, char path[PATH_MAX]);
/* Returns what we must open to get the file that `caller` means. It may be written to `path`. */
const char *as_meant_by(const void *caller, const char *file, char path[PATH_MAX]);

#endif
