#include "os/headroom.h"

#include "os/cgroups.h"
#include "os/first_line.h"

#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum {
    OUR_SHARE = 16,
    MALLOC_ARENA = 128 << 20 /* what glibc reserves at a thread's first malloc */
};

static bool fits(rlim_t wanted, rlim_t used, rlim_t limit) {
    return limit == RLIM_INFINITY || wanted == 0 ||
           (used <= limit && wanted <= (limit - used) / OUR_SHARE);
}

static rlim_t limit_on(int resource) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

typedef struct {
    rlim_t mapped, anonymous, data;
} MemoryUse;

/* Without /proc, any limit counts as used up. */
static MemoryUse memory_in_use(void) {
    enum {
        SIZE,
        RESIDENT,
        SHARED,
        DATA = 5,
        FIELDS
    };
    char text[128] = "";
    rlim_t bytes[FIELDS];
    char *rest = text;
    if (!read_first_line("/proc/self/statm", text, sizeof text))
        return (MemoryUse){RLIM_INFINITY, RLIM_INFINITY, RLIM_INFINITY};
    for (int field = 0; field < FIELDS; field++)
        bytes[field] = strtoul(rest, &rest, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
    return (MemoryUse){bytes[SIZE], bytes[RESIDENT] - bytes[SHARED], bytes[DATA]};
}

/* The link count of /proc/PID/task is the number of threads plus two. */
static rlim_t threads_of_this_user(void) {
    glob_t folders;
    rlim_t threads = 0;
    if (glob("/proc/[0-9]*/task", GLOB_NOSORT, NULL, &folders) != 0)
        return RLIM_INFINITY;
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        struct stat folder;
        if (stat(folders.gl_pathv[i], &folder) == 0 && folder.st_uid == getuid())
            threads += folder.st_nlink > 2 ? folder.st_nlink - 2 : 1;
    }
    globfree(&folders);
    return threads;
}

/* Tries the machine-wide thread count first: it is cheaper than the user's, and usually enough. */
static bool threads_fit(int threads) {
    struct sysinfo machine = {0};
    const rlim_t limit = limit_on(RLIMIT_NPROC);
    return (sysinfo(&machine) == 0 && fits(threads, machine.procs, limit)) ||
           fits(threads, threads_of_this_user(), limit);
}

typedef struct {
    rlim_t bytes, bytes_used, threads;
    bool granted;
} Request;

/* Uses this process's anonymous memory as the usage, since the cgroup's own figure includes
   reclaimable page cache. */
static void check_group_memory(const char *folder, bool version_2, void *data) {
    Request *request = data;
    const long limit =
        read_cgroup_number(folder, version_2 ? "memory.max" : "memory.limit_in_bytes");
    request->granted &= limit < 0 || fits(request->bytes, request->bytes_used, limit);
}

static void check_group_tasks(const char *folder, bool version_2, void *data) {
    Request *request = data;
    const long limit = read_cgroup_number(folder, "pids.max");
    (void)version_2;
    request->granted &=
        limit < 0 || fits(request->threads, read_cgroup_number(folder, "pids.current"), limit);
}

static size_t stack_size(void) {
    pthread_attr_t defaults;
    size_t size = 0;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &size);
    pthread_attr_destroy(&defaults);
    return size;
}

/* After mlockall(MCL_FUTURE), every new mapping counts as locked, and cannot be discarded. */
static bool locks_new_mappings(void) {
    void *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        return true;
    const bool locked = madvise(page, 1, MADV_DONTNEED) != 0;
    munmap(page, 1);
    return locked;
}

static rlim_t locked_bytes(void) {
    static const char FIELD[] = "VmLck:";
    char line[128];
    rlim_t bytes = RLIM_INFINITY;
    FILE *file = fopen("/proc/self/status", "rce");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, FIELD, strlen(FIELD)) == 0)
            bytes = strtoul(line + strlen(FIELD), NULL, 10) << 10;
    if (file)
        fclose(file);
    return bytes;
}

bool has_headroom(const char *root, size_t resident_bytes, int threads) {
    const MemoryUse used = memory_in_use();
    const rlim_t writable = resident_bytes + (rlim_t)threads * stack_size();
    const rlim_t mapped = writable + (threads ? MALLOC_ARENA : 0);
    Request request = {resident_bytes, used.anonymous, threads, true};
    visit_cgroups(root, "memory", check_group_memory, &request);
    visit_cgroups(root, "pids", check_group_tasks, &request);
    return request.granted && fits(writable, used.data, limit_on(RLIMIT_DATA)) &&
           fits(mapped, used.mapped, limit_on(RLIMIT_AS)) &&
           (!locks_new_mappings() || fits(mapped, locked_bytes(), limit_on(RLIMIT_MEMLOCK))) &&
           threads_fit(threads);
}

bool can_keep_descriptor(int file) {
    return fits(1, file, limit_on(RLIMIT_NOFILE));
}

bool is_cpu_time_limited(void) {
    return limit_on(RLIMIT_CPU) != RLIM_INFINITY;
}
