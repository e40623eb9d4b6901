#include "staging/host_side.h"

#include "os/pages.h"
#include "staging/progress.h"

enum {
    SAMPLE_OFFSET = 2 << 20,   /* skips any header that the program may have touched */
    SMALLEST_PROBED = 4 << 20, /* A smaller copy has too few faulting pieces to share. */
    SMALLEST_DEMOTED = 64 << 20,
    LARGEST_USUAL_PIECE = 128 << 10
};

typedef enum {
    FOR_MEMORY,    /* non-temporal: avoids reading each destination line first */
    FOR_THE_DEVICE /* cached, then demoted: the device reads from the shared cache */
} Stores;

typedef char Block __attribute__((vector_size(16), aligned(1), may_alias));

/* Not memcpy, which the driver's copy does not call either: a sanitizer in the program would see
   the call but not how we order it, and report a race. The empty statements keep the compiler from
   turning the loops into that call. */
static void copy_plainly(char *to, const char *from, size_t size) {
    if (size < sizeof(Block)) {
        for (size_t at = 0; at < size; at++) {
            to[at] = from[at];
            __asm__ volatile("");
        }
        return;
    }
    const size_t last = size - sizeof(Block);
    for (size_t at = 0; at < last; at += sizeof(Block)) {
        *(Block *)(to + at) = *(const Block *)(from + at);
        __asm__ volatile("");
    }
    *(Block *)(to + last) = *(const Block *)(from + last);
}

#if defined(__x86_64__)
#include "os/x86_features.h"

#include <immintrin.h>

/* The hardware prefetcher stops at page boundaries, so a core reads fastest from several pages at
   once. */
enum {
    LINE = 64,
    LANES = 4,
    READ_AHEAD = 1024,
    WRITE_AHEAD = 512,
    DEMOTE_BEHIND = 256,
    SHORTEST_RUN = 512,
    SHORTEST_LANE = 4096
};

/* CLDEMOTE moves a line to the shared last-level cache, where the device reads it fastest, and
   saves a write to and a read from DRAM. Without CLDEMOTE, non-temporal stores are better than
   leaving the line in one core's private cache. */
__attribute__((target("avx2,prfchw,cldemote"))) static void
copy_lanes(char *to, const char *from, size_t lanes, size_t lane_size, Stores stores) {
    for (size_t along = 0; along < lane_size; along += LINE) {
        for (size_t lane = 0, at = along; lane < lanes; lane++, at += lane_size) {
            __m256i *line = (__m256i *)(to + at);
            _mm_prefetch((const char *)((uintptr_t)from + at + READ_AHEAD), _MM_HINT_T1);
            const __m256i low = _mm256_loadu_si256((const __m256i *)(from + at));
            const __m256i high = _mm256_loadu_si256((const __m256i *)(from + at) + 1);
            if (stores == FOR_MEMORY) {
                _mm256_stream_si256(line, low);
                _mm256_stream_si256(line + 1, high);
                continue;
            }
            if (along + WRITE_AHEAD < lane_size)
                __builtin_prefetch(to + at + WRITE_AHEAD, 1);
            _mm256_store_si256(line, low);
            _mm256_store_si256(line + 1, high);
            if (along >= DEMOTE_BEHIND)
                _cldemote(to + at - DEMOTE_BEHIND);
        }
    }
}

static void host_copy(char *to, const char *from, size_t size, Stores stores) {
    if (size < SHORTEST_RUN || !has_x86_feature(X86_AVX2)) {
        copy_plainly(to, from, size);
        return;
    }
    const size_t head = -(uintptr_t)to % LINE;
    const size_t lanes = size / LANES < SHORTEST_LANE ? 1 : LANES;
    const size_t lane_size = (size - head) / lanes / LINE * LINE;
    const size_t done = head + lanes * lane_size;
    if (stores == FOR_THE_DEVICE && !has_x86_feature(X86_CLDEMOTE))
        stores = FOR_MEMORY;
    copy_plainly(to, from, head);
    copy_lanes(to + head, from + head, lanes, lane_size, stores);
    copy_plainly(to + done, from + done, size - done);
}

#else

static void host_copy(char *to, const char *from, size_t size, Stores stores) {
    (void)stores;
    copy_plainly(to, from, size);
}

#endif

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
    if (span_of(region, box) == size && size == volume_of(box)) {
        host.box = (Box){size, 1, 1};
        host.staged = (Region){0, size, 1};
    }
    return host;
}

/* Only contiguous memory is probed: the gaps between rows must not be touched. */
void probe_host_side(HostSide *host) {
    const size_t volume = volume_of(host->box);
    host->faults =
        host->size >= SMALLEST_PROBED && span_of(host->region, host->box) == volume &&
        would_fault(host->region.start + smaller(volume / 2, SAMPLE_OFFSET), !host->is_source);
    host->piece_units = (unsigned)(piece_size(host) / UNIT);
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
}
