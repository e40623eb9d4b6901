#include "os/cgroups.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LONGEST_PATH = 1024
};

int open_cgroup_file(const char *folder, const char *name, char text[CGROUP_TEXT_SIZE]) {
    char path[LONGEST_PATH + CGROUP_TEXT_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = file < 0 ? 0 : read(file, text, CGROUP_TEXT_SIZE - 1);
    text[length > 0 ? length : 0] = '\0';
    return file;
}

void close_if_open(int file) {
    if (file >= 0)
        close(file);
}

long read_cgroup_number(const char *folder, const char *name) {
    char text[CGROUP_TEXT_SIZE];
    char *end = NULL;
    close_if_open(open_cgroup_file(folder, name, text));
    const long number = strtol(text, &end, 10);
    return end == text ? -1 : number;
}

static bool lists(char *controllers, const char *wanted) {
    for (const char *name = NULL; (name = strsep(&controllers, ","));)
        if (strcmp(name, wanted) == 0)
            return true;
    return false;
}

void visit_cgroups(const char *root, const char *controller, CgroupVisitor *visit, void *data) {
    char line[LONGEST_PATH];
    char folder[LONGEST_PATH];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "rce");
    if (!groups)
        return;
    /* Each line is "number:controllers:path", with no controllers for version 2. */
    while (fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        const bool version_2 = group && !*controllers;
        if (!group || !(version_2 || lists(controllers, controller)) ||
            snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s%s/", root, version_2 ? "" : "/",
                     version_2 ? "" : controller, group) >= LONGEST_PATH)
            continue;
        /* Walks up to the mount point. In a container the deeper directories may not exist. */
        char *mount_end = folder + strlen(folder) - strlen(group) - 1;
        for (char *last = NULL; (last = strrchr(mount_end, '/'));) {
            *last = '\0';
            visit(folder, version_2, data);
        }
    }
    fclose(groups);
}
