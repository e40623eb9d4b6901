/* Finds the runtime that this process would have loaded without the launcher. */
#ifndef PRELOAD_REPLACED_H
#define PRELOAD_REPLACED_H

/* The process asked for a runtime by this path, or by its soname from this address. */
void note_opened_file(const char *path);
void note_opener(const void *caller);

#endif
