#include "os/pages.h"

#include "os/clock.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Older kernel headers lack these. */
enum {
    POPULATE_READ = 22,
    POPULATE_WRITE = 23,
    READABLE = 1,
    WRITABLE = 2
};

enum {
    HUGE_PAGE_SIZE = 2 << 20,
    STEP = 256 << 10 /* about 0.1 ms of faults */
};

typedef struct {
    uint64_t size, flags, address, start, end, access, page_size, offset, inode, rest[4];
} MappingQuery;

#define QUERY_MAPPING _IOWR('f', 17, MappingQuery)

static uintptr_t within_page(uintptr_t address) {
    return address % (uintptr_t)sysconf(_SC_PAGESIZE);
}

/* With MS_ASYNC, msync only checks that the range is mapped. */
bool is_mapped(uintptr_t start, size_t size) {
    return syscall(SYS_msync, start - within_page(start), size + within_page(start), MS_ASYNC) == 0;
}

bool populate(uintptr_t start, size_t size, bool write) {
    return madvise((void *)(start - within_page(start)), size + within_page(start),
                   write ? POPULATE_WRITE : POPULATE_READ) == 0;
}

void populate_for(int64_t longest_ns, uintptr_t start, size_t size) {
    const int64_t until = now_ns() + longest_ns;
    const uintptr_t end = start + size - within_page(start + size);
    for (uintptr_t at = start + within_page(-start); at < end && now_ns() < until; at += STEP)
        if (!populate(at, end - at < STEP ? end - at : STEP, true))
            return;
}

/* Not mincore, which systemd's usual list of allowed calls lacks. */
bool is_resident(uintptr_t address) {
    uint64_t entry = 0;
    const off_t offset = (off_t)(address / (uintptr_t)sysconf(_SC_PAGESIZE) * sizeof entry);
    const int file = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool present = pread(file, &entry, sizeof entry, offset) == sizeof entry && entry >> 63;
    close(file);
    return present;
}

/* Counts minor faults, because mincore reports a file page in the page cache as present, mapped or
   not. Disk read-ahead works best when threads stay close together, so major faults are ignored. */
bool would_fault(uintptr_t address, bool write) {
    struct rusage before = {0};
    struct rusage after = {0};
    getrusage(RUSAGE_THREAD, &before);
    populate(address, 1, write);
    getrusage(RUSAGE_THREAD, &after);
    return after.ru_minflt != before.ru_minflt && after.ru_majflt == before.ru_majflt;
}

/* Continues reading /proc/self/maps where the last call stopped. Lines start like "1000-2000 rw-p
   0000 00:00 0", where the last field is the inode. */
static bool find_in_listing(FILE *maps, MappingQuery *found) {
    char line[256];
    for (bool at_start = true; fgets(line, sizeof line, maps); at_start = strchr(line, '\n')) {
        char *rest = line;
        if (!at_start)
            continue;
        found->start = strtoull(rest, &rest, 16);
        found->end = strtoull(rest + 1, &rest, 16);
        found->access = (rest[1] == 'r' ? READABLE : 0) | (rest[2] == 'w' ? WRITABLE : 0);
        const char *device = strchr(rest, ':');
        const char *inode = device ? strchr(device, ' ') : NULL;
        found->inode = inode ? strtoull(inode, NULL, 10) : 1;
        if (found->end <= found->address)
            continue;
        while (!strchr(line, '\n') && fgets(line, sizeof line, maps))
            continue;
        return found->start <= found->address;
    }
    return false;
}

/* The PROCMAP_QUERY ioctl (Linux 6.11 and later) is much faster than parsing the file. */
static bool find_mapping(FILE *maps, uintptr_t address, MappingQuery *found) {
    *found = (MappingQuery){.size = sizeof *found, .address = address};
    return ioctl(fileno(maps), QUERY_MAPPING, found) == 0 || find_in_listing(maps, found);
}

bool is_anonymous(uintptr_t start, size_t size) {
    FILE *maps = fopen("/proc/self/maps", "rce");
    MappingQuery mapping = {.end = start};
    bool anonymous = maps != NULL;
    while (anonymous && mapping.end < start + size)
        anonymous = find_mapping(maps, mapping.end, &mapping) && mapping.inode == 0 &&
                    mapping.access & WRITABLE;
    if (maps)
        fclose(maps);
    return anonymous;
}

static bool is_accessible(FILE *maps, uintptr_t start, uintptr_t end, bool write) {
    const bool can_populate = populate(0, 0, write);
    for (uintptr_t next = start; next < end;) {
        MappingQuery mapping;
        if (!find_mapping(maps, next, &mapping))
            return false;
        next = mapping.end < end ? mapping.end : end;
        /* Faulting in the last page also detects a protection key that denies access, and a file
           that is shorter than its mapping. */
        if (!(mapping.access & (write ? WRITABLE : READABLE)) ||
            (can_populate && !populate(next - 1, 1, write)))
            return false;
    }
    return true;
}

static bool is_handled(int signal) {
    struct sigaction action;
    return sigaction(signal, NULL, &action) != 0 ||
           (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN);
}

bool may_reach_fault_handler(uintptr_t start, size_t size, bool write) {
    if (!is_handled(SIGSEGV) && !is_handled(SIGBUS))
        return false;
    FILE *maps = fopen("/proc/self/maps", "rce");
    if (!maps)
        return true;
    const bool accessible = is_accessible(maps, start, start + size, write);
    fclose(maps);
    return !accessible;
}

char *map_for_pinning(size_t size) {
    size += within_page(-size);
    char *mapping = mmap(NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    char *memory = mapping + (-(uintptr_t)mapping & (HUGE_PAGE_SIZE - 1));
    /* After a fork, copy-on-write could give us a new page while the device still uses the old
       one. */
    if (madvise(memory, size, MADV_DONTFORK) != 0) {
        munmap(mapping, size + HUGE_PAGE_SIZE);
        return NULL;
    }
    madvise(memory, size, MADV_HUGEPAGE);
    munmap(mapping, (size_t)(memory - mapping));
    munmap(memory + size, HUGE_PAGE_SIZE - (size_t)(memory - mapping));
    return memory;
}
