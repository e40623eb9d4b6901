/* Finds the runtime that this process would have loaded without the launcher. */
#ifndef PRELOAD_REPLACED_H
#define PRELOAD_REPLACED_H

#include <stdbool.h>

/* True if the process would have a runtime of our major loaded by now. */
bool runtime_was_asked_for(void);
/* The process asked for a runtime by this path, or by its soname from this address. */
void note_opened_file(const char *path);
void note_opener(const void *caller);

#endif
