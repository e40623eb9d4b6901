/* The limit that cgroups put on this process's CPU time, and who else draws on it. */
#ifndef OS_CPU_QUOTA_H
#define OS_CPU_QUOTA_H

typedef struct {
    long cpus; /* LONG_MAX if there is no limit */
    int file;  /* of the tightest limit, left open; or -1 */
} CpuQuota;

/* `root` stands before each absolute path. */
CpuQuota find_cpu_quota(const char *root);
/* Divides the quota among the processes that have called this and are alive: at least 1. */
long claim_share_of(CpuQuota quota);

#endif
