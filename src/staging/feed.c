#include "staging/feed.h"

#include "os/clock.h"
#include "os/device_barrier.h"
#include "staging/pace.h"

#include <limits.h>

enum {
    TIME_SLICE_UNITS = (32 << 20) / UNIT, /* roughly what one thread copies in that time */
    DAWDLE_NS = 200000
};

enum {
    UNPROBED,
    PROBING,
    PROBED
};

void feed_open(Feed *feed, const HostSide *host, char *buffer, unsigned capacity,
               Progress *progress, bool sleeps, bool dawdles) {
    const size_t units = units_in(host->size);
    feed->host = *host;
    feed->buffer = buffer;
    feed->capacity = capacity;
    for (size_t place = 0; place < smaller(units + 1, LARGEST_CAPACITY); place++)
        atomic_store_explicit(&feed->moved[place], 0, memory_order_relaxed);
    feed->units = (unsigned)units;
    feed->lead = host->is_source ? capacity : 0;
    feed->next = 0;
    feed->sleeps = sleeps;
    feed->dawdles = dawdles;
    feed->probing = UNPROBED;
    feed->copying_ns = feed->link_ns = 0;
    feed->opened_ns = feed->unstarted_ns = now_ns();
    progress->host = progress->device = 0;
    feed->progress = progress;
}

/* Nothing is touched before the graph has started: until then, earlier work and other threads'
   copies may be using the same memory. */
static unsigned end_of_work(const Feed *feed) {
    const Progress *progress = feed->progress;
    if (!progress)
        return 0;
    const unsigned device = progress->device;
    return device == NOT_STARTED ? 0
                                 : (unsigned)smaller(device - STARTED + feed->lead, feed->units);
}

bool feed_has_work(const Feed *feed) {
    return feed->next < end_of_work(feed) && feed->probing != PROBING;
}

bool feed_can_bear_a_stall(const Feed *feed) {
    return feed->next + TIME_SLICE_UNITS < feed->units;
}

static bool is_probed(Feed *feed) {
    int state = feed->probing;
    if (state != UNPROBED || end_of_work(feed) == 0 ||
        !atomic_compare_exchange_strong(&feed->probing, &state, PROBING))
        return state == PROBED;
    for (const int64_t start = now_ns(); feed->dawdles && now_ns() - start < DAWDLE_NS;)
        pause_after(DAWDLE_NS, PACE_SLEEP);
    probe_host_side(&feed->host);
    feed->probing = PROBED;
    return true;
}

/* Returns the number of units claimed. A piece never wraps around the end of the staging buffer. */
static unsigned claim(Feed *feed, unsigned *first) {
    unsigned count = 0;
    *first = feed->next;
    do {
        const unsigned end = end_of_work(feed);
        if (*first >= end)
            return 0;
        count = (unsigned)smaller(smaller(feed->host.piece_units, end - *first),
                                  feed->capacity - *first % feed->capacity);
    } while (!atomic_compare_exchange_weak(&feed->next, first, *first + count));
    return count;
}

static unsigned char lap_of(unsigned unit) {
    return (unsigned char)(unit / LARGEST_CAPACITY % UCHAR_MAX + 1);
}

/* Pieces finish in any order. The thread that fills a gap advances the host's progress word. */
static void publish(Feed *feed, Progress *progress, unsigned first, unsigned count) {
    device_barrier();
    for (unsigned unit = first; unit < first + count; unit++)
        feed->moved[unit % LARGEST_CAPACITY] = lap_of(unit);
    for (;;) {
        unsigned told = progress->host;
        unsigned end = told;
        while (feed->moved[end % LARGEST_CAPACITY] == lap_of(end))
            end++;
        if (end == told)
            return;
        device_barrier();
        atomic_compare_exchange_strong(&progress->host, &told, end);
    }
}

void feed_watch(Feed *feed, Sighting *last, int64_t now) {
    const Progress *progress = feed->progress;
    const unsigned next = feed->next;
    const bool started = progress && progress->device != NOT_STARTED;
    const bool owes_nothing = started && progress->host == next && next >= end_of_work(feed);
    if (progress && !started)
        feed->unstarted_ns = now;
    if (owes_nothing && last->ns >= feed->opened_ns && last->next == next)
        feed->link_ns += now - last->ns;
    *last = (Sighting){owes_nothing ? now : 0, next};
}

bool feed_help(Feed *feed, MemoryView *view, bool in_crowd) {
    unsigned first = 0;
    feed->helpers++;
    Progress *progress = feed->progress;
    if (progress)
        adopt_view(view, &feed->host.view);
    const unsigned count = progress && is_probed(feed) ? claim(feed, &first) : 0;
    if (count > 0) {
        const int64_t start = now_ns();
        const size_t offset = (size_t)first * UNIT;
        device_barrier();
        stage_bytes(&feed->host, offset, feed->buffer + (size_t)(first % feed->capacity) * UNIT,
                    smaller((size_t)count * UNIT, feed->host.size - offset), in_crowd);
        publish(feed, progress, first, count);
        feed->copying_ns += now_ns() - start;
    }
    feed->helpers--;
    return count > 0;
}

void feed_close(Feed *feed) {
    Progress *progress = atomic_exchange(&feed->progress, NULL);
    for (const int64_t start = now_ns(); feed->helpers > 0;)
        pause_after(now_ns() - start, PACE_SLEEP);
    if (progress)
        progress->host = feed->units;
}

Timing feed_timing(const Feed *feed, int copies) {
    return (Timing){feed->unstarted_ns - feed->opened_ns, feed->link_ns, feed->copying_ns, copies};
}
