/* The cgroup CPU quota of this process, and its division among the processes that share it. */
#ifndef OS_CPU_QUOTA_H
#define OS_CPU_QUOTA_H

typedef struct {
    long cpus;     /* LONG_MAX if there is no limit */
    int file;      /* open descriptor of the tightest limit's file, or -1 */
    long own_byte; /* of that file, which this process locks to be counted */
} CpuQuota;

/* `root` is prefixed to each absolute path. */
CpuQuota find_cpu_quota(const char *root);
/* Divides the quota among the live processes that have called this. Returns at least 1. */
long claim_share_of(CpuQuota quota);

#endif
