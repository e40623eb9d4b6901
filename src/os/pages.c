#include "os/pages.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Older kernel headers lack these. */
enum {
    POPULATE_READ = 22,
    POPULATE_WRITE = 23,
    READABLE = 1,
    WRITABLE = 2
};

typedef struct {
    uint64_t size, flags, address, start, end, access, rest[7];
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

/* Continues reading /proc/self/maps where the last call stopped. Lines start like "1000-2000
   rw". */
static bool find_in_listing(FILE *maps, MappingQuery *found) {
    char line[256];
    for (bool at_start = true; fgets(line, sizeof line, maps); at_start = strchr(line, '\n')) {
        char *rest = line;
        if (!at_start)
            continue;
        found->start = strtoull(rest, &rest, 16);
        found->end = strtoull(rest + 1, &rest, 16);
        found->access = (rest[1] == 'r' ? READABLE : 0) | (rest[2] == 'w' ? WRITABLE : 0);
        if (found->end <= found->address)
            continue;
        while (!strchr(line, '\n') && fgets(line, sizeof line, maps))
            continue;
        return found->start <= found->address;
    }
    return false;
}

static bool is_accessible(FILE *maps, uintptr_t start, uintptr_t end, bool write) {
    const bool can_populate = populate(0, 0, write);
    for (uintptr_t next = start; next < end;) {
        MappingQuery mapping = {.size = sizeof mapping, .address = next};
        /* The PROCMAP_QUERY ioctl (Linux 6.11 and later) is much faster than parsing the file. */
        if (ioctl(fileno(maps), QUERY_MAPPING, &mapping) != 0 && !find_in_listing(maps, &mapping))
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
