#include "os/cpu_quota.h"

#include "os/cgroups.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A prime that is far larger than any process ID. */
static const unsigned long SCATTER = 1000000007;

/* cgroup v2 has "quota period" in one file, and v1 has a file for each. Unlimited is "max" in v2
   and -1 in v1. */
static CpuQuota quota_in(const char *folder, bool version_2) {
    char text[CGROUP_TEXT_SIZE];
    char *rest = NULL;
    const int file = open_cgroup_file(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", text);
    const long quota = strtol(text, &rest, 10);
    const long period =
        version_2 ? strtol(rest, NULL, 10) : read_cgroup_number(folder, "cpu.cfs_period_us");
    return (CpuQuota){.cpus = quota > 0 && period > 0 ? quota / period : LONG_MAX, .file = file};
}

static void tighten(const char *folder, bool version_2, void *data) {
    CpuQuota *tightest = data;
    const CpuQuota found = quota_in(folder, version_2);
    close_if_open(found.cpus < tightest->cpus ? tightest->file : found.file);
    if (found.cpus < tightest->cpus)
        *tightest = found;
}

/* Processes in different PID namespaces often have the same ID. */
static off_t byte_of_this_process(void) {
    struct stat space = {0};
    stat("/proc/self/ns/pid", &space);
    return (off_t)((space.st_ino * SCATTER + (unsigned long)getpid()) % INT_MAX);
}

CpuQuota find_cpu_quota(const char *root) {
    CpuQuota tightest = {.cpus = LONG_MAX, .file = -1};
    visit_cgroups(root, "cpu", tighten, &tightest);
    tightest.own_byte = byte_of_this_process();
    return tightest;
}

/* F_GETLK reports one arbitrary lock in the range, so recurse on both sides of it. */
static long count_locks(int file, off_t first, off_t end) {
    struct flock lock = {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = end - first};
    if (first >= end || fcntl(file, F_GETLK, &lock) != 0 || lock.l_type == F_UNLCK ||
        lock.l_len != 1)
        return 0;
    return 1 + count_locks(file, first, lock.l_start) + count_locks(file, lock.l_start + 1, end);
}

/* Processes count each other by holding a shared lock on one byte of the quota file each. That
   needs no write access, blocks nobody, and is released at exit. Processes that never copy, such as
   data loaders and shells, are not counted. The lock is retaken on every call, since closing any
   descriptor of the file drops it. */
long claim_share_of(CpuQuota quota) {
    if (quota.file < 0)
        return quota.cpus;
    struct flock own = {
        .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = quota.own_byte, .l_len = 1};
    fcntl(quota.file, F_SETLK, &own);
    const long share = quota.cpus / (1 + count_locks(quota.file, 0, INT_MAX));
    return share > 0 ? share : 1;
}
