/* Reads cgroup limits from trees laid out as the kernel's are. */
#include "os/cpu_quota.h"
#include "check.h"
#include "os/headroom.h"

#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char root[] = "cgroups-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_tree(void) {
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void write_file(const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    TRUE(file);
    const int written = fputs(text, file);
    TRUE(fclose(file) == 0 && written >= 0);
}

static void put(const char *name, const char *text) {
    static bool made;
    if (!made) {
        TRUE(mkdtemp(root) && atexit(remove_tree) == 0);
        write_file("proc/self/mountinfo",
                   "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                   "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
                   "31 30 0:27 /docker/a /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
                   "32 30 0:28 / /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
    }
    made = true;
    write_file(name, text);
}

static long share(void) {
    return claim_share_of(find_cpu_quota(root));
}

CASE(the_tightest_ancestor_counts) {
    put("proc/self/cgroup", "0::/pods/one/main\n");
    EQUAL(share(), LONG_MAX);
    put("sys/fs/cgroup/pods/one/main/cpu.max", "max 100000\n");
    EQUAL(share(), LONG_MAX);
    put("sys/fs/cgroup/cpu.max", "1200000 100000\n");
    EQUAL(share(), 12);
    put("sys/fs/cgroup/pods/cpu.max", "175000 50000\n");
    put("sys/fs/cgroup/pods/one/cpu.max", "800000 100000\n");
    put("sys/fs/cgroup/pods/two/cpu.max", "100000 100000\n");
    EQUAL(share(), 3);
    put("sys/fs/cgroup/pods/one/main/cpu.max", "50000 100000\n");
    EQUAL(share(), 1);
}

CASE(a_container_sees_its_limit_at_the_top) {
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/cpu.max", "400000 100000\n");
    EQUAL(share(), 4);
    put("proc/self/cgroup",
        "5:cpuset:/docker/a\n4:cpuacct,cpu:/docker/a\nnonsense\n0::/docker/a\n");
    put("sys/fs/cgroup/cpu.max", "");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    EQUAL(share(), LONG_MAX);
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "600000\n");
    EQUAL(share(), 6);
}

CASE(the_mount_table_says_where_the_groups_are) {
    put("proc/self/cgroup", "0::/pods/one/main\n");
    put("sys/fs/cgroup/cpu.max", "100000 100000\n");
    put("mnt/my groups/main/cpu.max", "500000 100000\n");
    put("mnt/other/cpu.max", "200000 100000\n");
    put("proc/self/mountinfo", "nonsense - \n - cgroup2 none rw\n"
                               "40 20 0:26 /pods/on /mnt/other rw - cgroup2 none rw\n"
                               "41 20 0:26 /pods/one /mnt/my\\040groups rw - cgroup2 none rw\n");
    EQUAL(share(), 5);
}

/* Starts a process that is the first of a PID namespace. Its share comes through the pipe. */
static void claim_in_a_namespace(int shares, const int dismissed[2]) {
    if (fork() != 0)
        return;
    close(dismissed[1]);
    long claimed = 0;
    if (unshare(CLONE_NEWPID) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWPID) == 0) {
        if (fork() != 0)
            _exit(wait(NULL) < 0);
        claimed = share();
    }
    _exit(write(shares, &claimed, sizeof claimed) < 0 || read(dismissed[0], &claimed, 1) != 0);
}

CASE(processes_with_the_same_id_are_counted_apart) {
    int shares[2];
    int dismissed[2];
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/cpu.max", "1200000 100000\n");
    OK(pipe(shares) || pipe(dismissed));
    for (long count = 1; count <= 3; count++) {
        long claimed = 0;
        claim_in_a_namespace(shares[1], dismissed);
        EQUAL(read(shares[0], &claimed, sizeof claimed), sizeof claimed);
        if (claimed == 0)
            exit(SKIPPED);
        EQUAL(claimed, 12 / count);
    }
    EQUAL(share(), 3);
}

CASE(a_sixteenth_of_what_a_group_has_left_may_be_taken) {
    put("proc/self/cgroup", "0::/pod/main\n");
    put("sys/fs/cgroup/pod/main/pids.max", "max\n");
    put("sys/fs/cgroup/pod/pids.max", "200\n");
    put("sys/fs/cgroup/pod/pids.current", "56\n");
    TRUE(has_headroom(root, 30 * MIB, 9) && !has_headroom(root, 0, 10));
    put("sys/fs/cgroup/pod/main/memory.max", "400000000\n");
    TRUE(has_headroom(root, 2 * MIB, 1) && !has_headroom(root, 30 * MIB, 1));
    put("proc/self/cgroup", "3:memory:/a\n2:pids:/a\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    TRUE(has_headroom(root, 30 * MIB, 10));
    put("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "400000000\n");
    TRUE(!has_headroom(root, 30 * MIB, 10));
}

CASE(processes_that_copy_share_the_quota) {
    int claimed[2];
    int dismissed[2];
    char byte = 0;
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/cpu.max", "2400000 100000\n");
    const CpuQuota quota = find_cpu_quota(root);
    EQUAL(claim_share_of(quota), 24);
    OK(pipe(claimed) || pipe(dismissed));
    for (int child = 0; child < 5; child++) {
        if (fork() == 0) {
            close(dismissed[1]);
            if (child < 3)
                TRUE(share() <= 12);
            _exit(write(claimed[1], &byte, 1) != 1 || read(dismissed[0], &byte, 1) != 0);
        }
        EQUAL(read(claimed[0], &byte, 1), 1);
    }
    EQUAL(claim_share_of(quota), 6);
    close(dismissed[1]);
    for (int status = 0; wait(&status) > 0;)
        OK(status);
    EQUAL(claim_share_of(quota), 24);
}
