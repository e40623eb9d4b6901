#include "transfer/cpu_quota.h"

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    TEXT_SIZE = 64,
    LONGEST_PATH = 1024
};

/* Gives the file, still open, or -1 and no text. */
static int read_text(const char *folder, const char *name, char text[TEXT_SIZE]) {
    char path[LONGEST_PATH + TEXT_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = file < 0 ? 0 : read(file, text, TEXT_SIZE - 1);
    text[length > 0 ? length : 0] = '\0';
    return file;
}

static void close_if_open(int file) {
    if (file >= 0)
        close(file);
}

/* Version 2 has "quota period" in one file, and version 1 a file for each. No limit is "max" in the
   one and -1 in the other. */
static CpuQuota quota_in(const char *folder, bool version_2) {
    char text[TEXT_SIZE];
    char *period_text = NULL;
    const int file = read_text(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", text);
    const long quota = strtol(text, &period_text, 10);
    if (!version_2) {
        close_if_open(read_text(folder, "cpu.cfs_period_us", text));
        period_text = text;
    }
    const long period = strtol(period_text, NULL, 10);
    return (CpuQuota){quota > 0 && period > 0 ? quota / period : LONG_MAX, file};
}

/* Any ancestor may hold the limit. In a container the lower folders may not be there at all. */
static void tighten(CpuQuota *tightest, const char *root, const char *group, bool version_2) {
    char folder[LONGEST_PATH];
    const char *mount = version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    const size_t top = strlen(root) + strlen(mount);
    if (snprintf(folder, sizeof folder, "%s%s%s/", root, mount, group) >= LONGEST_PATH)
        return;
    for (char *last = NULL; (last = strrchr(folder + top, '/'));) {
        *last = '\0';
        const CpuQuota found = quota_in(folder, version_2);
        close_if_open(found.cpus < tightest->cpus ? tightest->file : found.file);
        if (found.cpus < tightest->cpus)
            *tightest = found;
    }
}

static bool lists_cpu(char *controllers) {
    for (const char *name = NULL; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

CpuQuota find_cpu_quota(const char *root) {
    CpuQuota tightest = {LONG_MAX, -1};
    char line[LONGEST_PATH];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "rce");
    if (!groups)
        return tightest;
    /* Each line is "number:controllers:path", with no controllers for version 2. */
    while (fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        const bool version_2 = group && !*controllers;
        if (version_2 || (group && lists_cpu(controllers)))
            tighten(&tightest, root, group, version_2);
    }
    fclose(groups);
    return tightest;
}

/* The kernel names any one lock in a range, so look on both sides of it. */
static long count_locks(int file, off_t first, off_t end) {
    struct flock lock = {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = end - first};
    if (first >= end || fcntl(file, F_GETLK, &lock) != 0 || lock.l_type == F_UNLCK ||
        lock.l_len != 1)
        return 0;
    return 1 + count_locks(file, first, lock.l_start) + count_locks(file, lock.l_start + 1, end);
}

/* Each process holds a shared lock on one byte of the quota's file. That needs no write access,
   hinders nobody, and ends with the process. Data loaders and shells, which never copy, do not
   count. It is taken anew each time, since closing any descriptor of the file drops it. */
long claim_share_of(CpuQuota quota) {
    if (quota.file < 0)
        return quota.cpus;
    struct flock own = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = getpid(), .l_len = 1};
    fcntl(quota.file, F_SETLK, &own);
    const long share = quota.cpus / (1 + count_locks(quota.file, 0, INT_MAX));
    return share > 0 ? share : 1;
}
