/* Finds and reads the cgroups that limit this process, of version 1 or 2. */
#ifndef OS_CGROUPS_H
#define OS_CGROUPS_H

#include <stdbool.h>

enum {
    CGROUP_TEXT_SIZE = 64
};

typedef void CgroupVisitor(const char *folder, bool version_2, void *data);

/* Visits the process's group and its ancestors, since any of them may hold the limit. `root` is put
   before each absolute path. */
void visit_cgroups(const char *root, const char *controller, CgroupVisitor *visit, void *data);

/* Returns the file, still open, or -1 with an empty text. */
int open_cgroup_file(const char *folder, const char *name, char text[CGROUP_TEXT_SIZE]);
void close_if_open(int file);
/* Returns -1 if the file is missing or sets no limit. */
long read_cgroup_number(const char *folder, const char *name);

#endif
