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

static char *skip_fields(char **rest, int count) {
    while (count-- > 0)
        strsep(rest, " \n");
    return strsep(rest, " \n");
}

/* The kernel writes a space in a path as \040. */
static void unescape(char *path) {
    for (char *escape = path; (escape = strchr(escape, '\\')) && strlen(escape) > 3; escape++) {
        *escape = (char)((escape[1] & 7) << 6 | (escape[2] & 7) << 3 | (escape[3] & 7));
        memmove(escape + 1, escape + 4, strlen(escape + 4) + 1);
    }
}

/* Takes a line of mountinfo, like "30 20 0:26 TOP POINT rw - cgroup cgroup rw,cpu". TOP is the
   group that the mount shows at POINT. `controller` is NULL for version 2. */
static bool parse_mount(char *line, const char *controller, char **top, char **point) {
    char *tail = strstr(line, " - ");
    const char *type = tail ? skip_fields(&tail, 2) : NULL;
    char *options = skip_fields(&tail, 1);
    if (!type || !options || strcmp(type, controller ? "cgroup" : "cgroup2") != 0 ||
        (controller && !lists(options, controller)))
        return false;
    *top = skip_fields(&line, 3);
    *point = skip_fields(&line, 0);
    if (!*point)
        return false;
    unescape(*top);
    unescape(*point);
    return true;
}

/* Returns the rest of `group`'s path, or NULL if it is not at or under `top`. */
static const char *path_under(const char *top, const char *group) {
    const size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    const bool inside =
        strncmp(group, top, length) == 0 && (group[length] == '/' || group[length] == '\0');
    return inside ? group + length : NULL;
}

static FILE *open_listing(const char *root, const char *name) {
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/proc/self/%s", root, name);
    return fopen(path, "rce");
}

/* A limit may be in any mount that shows the group. One that is visited twice does no harm. */
static void visit_mounts(const char *root, const char *controller, const char *group,
                         CgroupVisitor *visit, void *data) {
    char line[LONGEST_PATH];
    char folder[LONGEST_PATH];
    FILE *mounts = open_listing(root, "mountinfo");
    if (!mounts)
        return;
    while (fgets(line, sizeof line, mounts)) {
        char *top = NULL;
        char *point = NULL;
        const char *rest =
            parse_mount(line, controller, &top, &point) ? path_under(top, group) : NULL;
        if (!rest || snprintf(folder, sizeof folder, "%s%s%s/", root, point, rest) >= LONGEST_PATH)
            continue;
        char *mount_end = folder + strlen(root) + strlen(point);
        for (char *last = NULL; (last = strrchr(mount_end, '/'));) {
            *last = '\0';
            visit(folder, !controller, data);
        }
    }
    fclose(mounts);
}

void visit_cgroups(const char *root, const char *controller, CgroupVisitor *visit, void *data) {
    char line[LONGEST_PATH];
    FILE *groups = open_listing(root, "cgroup");
    if (!groups)
        return;
    /* Each line is "number:controllers:path", with no controllers for version 2. */
    while (fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        const bool version_2 = group && !*controllers;
        if (version_2 || (group && lists(controllers, controller)))
            visit_mounts(root, version_2 ? NULL : controller, group, visit, data);
    }
    fclose(groups);
}
