#include "staging/claims.h"

#include "os/clock.h"

#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>

/* A claim is its entry's bit. Each side lists its range and then looks for the other's, so at least
   one of the two sees an overlap. */
enum {
    ENTRIES = 30,
    UNLISTED = 1 << ENTRIES, /* the claim of a download that found no entry */
    LONGEST_WAIT_NS = 1000000
};

static atomic_bool wanted;
static struct {
    alignas(64) atomic_uint taken, sources, broken; /* bit masks */
    atomic_uint unlisted;
    struct {
        _Atomic uintptr_t start, end;
    } ranges[ENTRIES];
} table;

void claims_begin(void) {
    wanted = true;
}

static uintptr_t end_of(uintptr_t start, size_t size) {
    return size > UINTPTR_MAX - start ? UINTPTR_MAX : start + size;
}

/* Returns 0 if the table is full. */
static Claim list(uintptr_t start, size_t size) {
    unsigned taken = table.taken;
    Claim claim = 0;
    do
        claim = ~taken & (taken + 1) & (UNLISTED - 1);
    while (claim && !atomic_compare_exchange_weak(&table.taken, &taken, taken | claim));
    if (claim) {
        table.ranges[__builtin_ctz(claim)].start = start;
        table.ranges[__builtin_ctz(claim)].end = end_of(start, size);
    }
    return claim;
}

static unsigned overlapping(unsigned claims, uintptr_t start, size_t size) {
    unsigned found = 0;
    for (; claims; claims &= claims - 1) {
        const int entry = __builtin_ctz(claims);
        if (table.ranges[entry].start < end_of(start, size) && start < table.ranges[entry].end)
            found |= 1U << entry;
    }
    return found;
}

/* The wait is bounded, because the upload's pages may come from a pager that needs this download.
 */
static void await_sources(unsigned sources, uintptr_t start, size_t size) {
    const int64_t begun = now_ns();
    for (int64_t waited = 0; sources && waited < LONGEST_WAIT_NS; waited = now_ns() - begun) {
        sched_yield();
        sources = overlapping(sources & table.sources, start, size);
    }
    table.broken |= sources;
}

Claim claim_destination(uintptr_t start, size_t size) {
    if (!wanted)
        return 0;
    const Claim claim = list(start, size);
    if (!claim)
        table.unlisted++;
    const unsigned sources = overlapping(table.sources, start, size);
    if (sources)
        await_sources(sources, start, size);
    return claim ? claim : UNLISTED;
}

Claim claim_source(uintptr_t start, size_t size) {
    const Claim claim = list(start, size);
    table.broken &= ~claim;
    const unsigned sources = atomic_fetch_or(&table.sources, claim) | claim;
    if (table.unlisted == 0 && !overlapping(table.taken & ~sources, start, size))
        return claim;
    claim_release(claim);
    return 0;
}

bool claim_is_broken(Claim source) {
    return table.broken & source;
}

void claim_release(Claim claim) {
    if (claim == UNLISTED) {
        table.unlisted--;
    } else if (claim) {
        if (table.sources & claim)
            table.sources &= ~claim;
        table.taken &= ~claim;
    }
}
