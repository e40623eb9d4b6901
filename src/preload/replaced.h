/* Finds the runtime that this process would have loaded without the launcher. */
#ifndef PRELOAD_REPLACED_H
#define PRELOAD_REPLACED_H

#include <limits.h>
#include <stdbool.h>

#define TEXT(number) #number
#define WITH_NUMBER(start, number) start TEXT(number)
#define SONAME WITH_NUMBER("libcudart.so.", MAJOR)

/* Finds the file that `requester` would open by this name if nothing had that name yet. */
bool find_library(const char *name, void *requester, char path[PATH_MAX]);

typedef struct {
    const void *first_user; /* an address in the first file that needs a runtime of our major */
    const char *needed;     /* the name that it needs; both are NULL if there is no such file */
    bool has_other_major;
} Loaded;
Loaded examine_loaded_files(void);

/* Returns the path of the runtime that linked calls reach. */
const char *answering_runtime(void);

/* True if the process would have a runtime of our major loaded by now. */
bool runtime_was_asked_for(void);
/* The process asked for a runtime by this path, or by its soname from this address. */
void note_opened_file(const char *path);
void note_opener(const void *caller);

#endif
