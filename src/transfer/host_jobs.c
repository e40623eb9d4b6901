#include "transfer/host_jobs.h"

#include "core/runtime.h"

#include <stdalign.h>

typedef struct {
    alignas(CACHE_LINE) const HostSide *host;
    size_t offset, size;
    unsigned pieces;
    atomic_uint unfinished;
} Job;

/* A job's age, a flag and the count of its unclaimed pieces, so that one exchange claims a piece.
 */
typedef unsigned long long Offer;
enum {
    UNCLAIMED_MASK = 0xff,
    FAR_FROM_END = 0x100,
    AGE_UNIT = 0x200
};
_Static_assert(SLOT_SIZE / SMALLEST_PIECE < UNCLAIMED_MASK, "an offer must hold a slot's pieces");

/* About what one thread copies while another waits for its turn on a CPU. */
enum {
    TIME_SLICE_BYTES = 32 << 20
};

static Job jobs[SLOT_COUNT];
static alignas(CACHE_LINE) _Atomic Offer offers[SLOT_COUNT];
static _Atomic Offer jobs_posted;

void job_post(int slot, const HostSide *host, size_t offset, size_t size) {
    Job *job = &jobs[slot];
    job->host = host;
    job->offset = offset;
    job->size = size;
    job->pieces = (unsigned)((size - 1) / host->piece_size + 1);
    job->unfinished = job->pieces;
    const bool far = volume_of(host->box) - offset > TIME_SLICE_BYTES;
    offers[slot] = ++jobs_posted * AGE_UNIT | (far ? FAR_FROM_END : 0) | job->pieces;
}

bool job_is_done(int slot) {
    return jobs[slot].unfinished == 0;
}

static int oldest_offer(SlotSet among, Offer *oldest) {
    int found = NO_BUFFER;
    for (; among; among &= among - 1) {
        const Offer offer = offers[first_of(among)];
        if ((offer & UNCLAIMED_MASK) && (found == NO_BUFFER || offer < *oldest)) {
            found = first_of(among);
            *oldest = offer;
        }
    }
    return found;
}

bool jobs_are_waiting(void) {
    Offer offer = 0;
    return oldest_offer(ALL_SLOTS, &offer) != NO_BUFFER;
}

bool next_job_can_bear_a_stall(void) {
    Offer offer = 0;
    oldest_offer(ALL_SLOTS, &offer);
    return offer & FAR_FROM_END;
}

size_t jobs_help(SlotSet among, bool in_crowd) {
    Offer offer = 0;
    int slot = NO_BUFFER;
    do {
        slot = oldest_offer(among, &offer);
        if (slot == NO_BUFFER)
            return 0;
    } while (!atomic_compare_exchange_weak(&offers[slot], &offer, offer - 1));
    Job *job = &jobs[slot];
    const size_t start = (job->pieces - (offer & UNCLAIMED_MASK)) * job->host->piece_size;
    const size_t size = smaller(job->host->piece_size, job->size - start);
    stage_bytes(job->host, job->offset + start, pool_buffer(&slots, slot) + start, size, in_crowd);
    job->unfinished--;
    return size;
}
