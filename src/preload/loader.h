/* Questions for the dynamic loader. None of them passes through our dlopen. */
#ifndef PRELOAD_LOADER_H
#define PRELOAD_LOADER_H

#include <limits.h>
#include <stdbool.h>

#define TEXT(number) #number
#define WITH_NUMBER(start, number) start TEXT(number)
#define SONAME WITH_NUMBER("libcudart.so.", MAJOR)

typedef void *Dlopen(const char *path, int mode);
/* Returns the dlopen that ours stands in front of. */
Dlopen *next_dlopen(void);

/* Returns a handle of the loaded file that holds the address, or else of the program. */
void *file_at(const void *address);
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

#endif
