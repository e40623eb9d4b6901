#include "staging/host_side.h"

#include "os/pages.h"
#include "staging/host_copy.h"
#include "staging/progress.h"

enum {
    SAMPLE_OFFSET = 2 << 20,   /* skips any header that the program may have touched */
    SMALLEST_PROBED = 4 << 20, /* A smaller copy has too few faulting pieces to share. */
    SMALLEST_DEMOTED = 64 << 20,
    LARGEST_USUAL_PIECE = 128 << 10
};

static size_t clamped(size_t value, size_t least, size_t most) {
    return value < least ? least : smaller(value, most);
}

/* Small pieces let the device start early and every thread take part. But threads that fault in
   neighbouring pages contend for the same page table lock, most of all when they write. */
static size_t piece_size(const HostSide *host) {
    if (!host->faults)
        return host->size < 2 << 20    ? UNIT
               : host->size < 16 << 20 ? LARGEST_USUAL_PIECE / 2
                                       : LARGEST_USUAL_PIECE;
    return host->is_source ? clamped(host->size / 128, PAGE_TABLE_SPAN / 8, PAGE_TABLE_SPAN)
                           : clamped(host->size / 8, PAGE_TABLE_SPAN / 4, PAGE_TABLE_SPAN);
}

HostSide describe_host_side(Region region, Box box, Region staged, bool is_source) {
    const size_t size = span_of(staged, box);
    HostSide host = {region, box, staged, size, is_source, false, 0, view_of_this_thread()};
    /* Probe only contiguous memory: the gaps between rows must not be touched. */
    if (size >= SMALLEST_PROBED && span_of(region, box) == volume_of(box))
        host.faults =
            would_fault(region.start + smaller(volume_of(box) / 2, SAMPLE_OFFSET), !is_source);
    if (span_of(region, box) == size && size == volume_of(box)) {
        host.box = (Box){size, 1, 1};
        host.staged = (Region){0, size, 1};
    }
    host.piece_units = (unsigned)(piece_size(&host) / UNIT);
    return host;
}

/* Cached stores would read each line first, and leave it in another core's cache than the caller's.
   Demoting stores can halve a thread's speed, so they pay off only when memory bandwidth is the
   limit. */
static Stores stores_for(const HostSide *host, bool in_crowd) {
    return host->is_source && in_crowd && host->size >= SMALLEST_DEMOTED ? FOR_THE_DEVICE
                                                                         : FOR_MEMORY;
}

/* Converts an offset in the staged layout, which may have gaps, to an offset in the packed box. */
static size_t packed_offset(const HostSide *host, size_t offset) {
    const size_t line = offset / host->staged.pitch;
    const size_t row = line % host->staged.rows_per_slice;
    const size_t rows = line / host->staged.rows_per_slice * host->box.height;
    if (row >= host->box.height)
        return (rows + host->box.height) * host->box.width;
    return (rows + row) * host->box.width + smaller(offset % host->staged.pitch, host->box.width);
}

void stage_bytes(const HostSide *host, size_t offset, char *staging, size_t size, bool in_crowd) {
    const Stores stores = stores_for(host, in_crowd);
    const Box box = host->box;
    const size_t first = packed_offset(host, offset);
    size_t left = packed_offset(host, offset + size) - first;
    char *memory = (char *)address_of(host->region, box, first);
    size_t at = address_of(host->staged, box, first) - offset;
    size_t column = first % box.width;
    size_t row = first / box.width % box.height;
    if (host->faults && left > 0)
        populate((uintptr_t)memory, left, !host->is_source);
    for (; left > 0; column = 0) {
        const size_t run = smaller(box.width - column, left);
        host_copy(host->is_source ? staging + at : memory, host->is_source ? memory : staging + at,
                  run, stores);
        left -= run;
        memory += host->region.pitch - column;
        at += host->staged.pitch - column;
        if (++row == box.height) {
            row = 0;
            memory += (host->region.rows_per_slice - box.height) * host->region.pitch;
            at += (host->staged.rows_per_slice - box.height) * host->staged.pitch;
        }
    }
    host_copy_fence();
}
