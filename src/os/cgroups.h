/* Finds and reads the cgroups that limit this process, of version 1 or 2. */
#ifndef OS_CGROUPS_H
#define OS_CGROUPS_H

#include <stdbool.h>

enum {
    CGROUP_TEXT_SIZE = 64
};

typedef void CgroupVisitor(const char *folder, bool version_2, void *data);

/* Visits the process's cgroup and its ancestors, since any of them may set the limit. `root` is
   prefixed to each absolute path. */
void visit_cgroups(const char *root, const char *controller, CgroupVisitor *visit, void *data);

/* Reads the file into `text` and returns its open descriptor. On failure, returns -1 and empties
   `text`. */
int open_cgroup_file(const char *folder, const char *name, char text[CGROUP_TEXT_SIZE]);
void close_if_open(int file);
/* Returns -1 if the file is missing or sets no limit. */
long read_cgroup_number(const char *folder, const char *name);

#endif
