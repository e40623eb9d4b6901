#include "staging/host_side.h"

#include "os/pages.h"
#include "staging/host_copy.h"

#include <sys/resource.h>

enum {
    SAMPLE_OFFSET = 2 << 20, /* past a header that the program may have touched */
    SMALLEST_UNCACHED = 16 << 20,
    SMALLEST_DEMOTED = 64 << 20,
    /* In units. Threads that fault in neighbouring pages would queue for one page table's lock. */
    USUAL_PIECE = 2,
    FAULTING_PIECE = 32
};

/* mincore would not do: it calls a cached page of a file present, mapped or not. A page that must
   be read from disk does not count, since read-ahead works best if threads keep close together. */
static bool would_fault(const HostSide *host, uintptr_t address) {
    struct rusage before = {0};
    struct rusage after = {0};
    getrusage(RUSAGE_THREAD, &before);
    populate(address, 1, !host->is_source);
    getrusage(RUSAGE_THREAD, &after);
    return after.ru_minflt != before.ru_minflt && after.ru_majflt == before.ru_majflt;
}

HostSide describe_host_side(Region region, Box box, bool is_source) {
    const size_t size = volume_of(box);
    HostSide host = {.region = region, .box = merge_rows(region, box), .is_source = is_source};
    /* Only without gaps, since those between rows are not ours to touch. */
    host.faults = host.box.width == size &&
                  would_fault(&host, region.start + smaller(size / 2, SAMPLE_OFFSET));
    host.piece_units = host.faults ? FAULTING_PIECE : size < SMALLEST_UNCACHED ? 1 : USUAL_PIECE;
    host.view = view_of_this_thread();
    return host;
}

/* Stores for the device can halve a thread's speed, and pay only where memory is the limit. */
static Stores stores_for(const HostSide *host, bool in_crowd) {
    const size_t size = volume_of(host->box);
    if (host->is_source)
        return in_crowd && size >= SMALLEST_DEMOTED ? FOR_THE_DEVICE : FOR_MEMORY;
    return size < SMALLEST_UNCACHED ? FOR_THE_CACHE : FOR_MEMORY;
}

void stage_bytes(const HostSide *host, size_t offset, char *staging, size_t size, bool in_crowd) {
    const Stores stores = stores_for(host, in_crowd);
    const Box box = host->box;
    char *memory = (char *)address_of(host->region, box, offset);
    size_t column = offset % box.width;
    size_t row = offset / box.width % box.height;
    if (host->faults)
        populate((uintptr_t)memory, size, !host->is_source);
    for (const char *end = staging + size; staging < end; column = 0) {
        const size_t run = smaller(box.width - column, (size_t)(end - staging));
        host_copy(host->is_source ? staging : memory, host->is_source ? memory : staging, run,
                  stores);
        staging += run;
        memory += host->region.pitch - column;
        if (++row == box.height) {
            row = 0;
            memory += (host->region.rows_per_slice - box.height) * host->region.pitch;
        }
    }
    host_copy_fence();
}
