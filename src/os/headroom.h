/* Keeps us from using up a limit that the program needs: we take at most a sixteenth of what is
   left of it. */
#ifndef OS_HEADROOM_H
#define OS_HEADROOM_H

#include <stdbool.h>
#include <stddef.h>

/* Checks the limits on address space, data and threads, and the cgroups' on memory and tasks.
   `root` is put before the cgroups' paths. */
bool has_headroom(const char *root, size_t resident_bytes, int threads);
/* For a descriptor that was just opened, and so was the lowest free one. */
bool can_keep_descriptor(int file);

#endif
