/* Keeps the runtime from exhausting a resource limit that the program needs: it takes at most a
   sixteenth of what is left. */
#ifndef OS_HEADROOM_H
#define OS_HEADROOM_H

#include <stdbool.h>
#include <stddef.h>

/* Checks RLIMIT_AS, RLIMIT_DATA, RLIMIT_MEMLOCK, RLIMIT_NPROC and the cgroup limits on
   memory and tasks. `root` is prefixed to the cgroup paths. */
bool has_headroom(const char *root, size_t resident_bytes, int threads);
/* Checks RLIMIT_NOFILE. `file` must be newly opened, so that its number estimates how many
   descriptors are in use. */
bool can_keep_descriptor(int file);
/* Staging multiplies the CPU time of copies without end, so any RLIMIT_CPU is too close. */
bool is_cpu_time_limited(void);

#endif
