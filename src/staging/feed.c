#include "staging/feed.h"

#include "os/clock.h"
#include "wait/pace.h"

#include <limits.h>

/* Roughly what one thread copies in a scheduler time slice. */
enum {
    TIME_SLICE_UNITS = (32 << 20) / UNIT
};

void feed_open(Feed *feed, const HostSide *host, char *buffer, unsigned capacity,
               Progress *progress, bool sleeps) {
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
    feed->copying_ns = 0;
    feed->waiting_until_ns = now_ns();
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
    return feed->next < end_of_work(feed);
}

bool feed_can_bear_a_stall(const Feed *feed) {
    return feed->next + TIME_SLICE_UNITS < feed->units;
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
    for (unsigned unit = first; unit < first + count; unit++)
        feed->moved[unit % LARGEST_CAPACITY] = lap_of(unit);
    for (;;) {
        unsigned told = progress->host;
        unsigned end = told;
        while (feed->moved[end % LARGEST_CAPACITY] == lap_of(end))
            end++;
        if (end == told)
            return;
        atomic_compare_exchange_strong(&progress->host, &told, end);
    }
}

void feed_watch(Feed *feed, int64_t now) {
    const Progress *progress = feed->progress;
    if (progress && progress->device == NOT_STARTED)
        feed->waiting_until_ns = now;
}

bool feed_help(Feed *feed, MemoryView *view, bool in_crowd) {
    unsigned first = 0;
    feed->helpers++;
    Progress *progress = feed->progress;
    const unsigned count = progress ? claim(feed, &first) : 0;
    if (count > 0) {
        const int64_t start = now_ns();
        const size_t offset = (size_t)first * UNIT;
        adopt_view(view, &feed->host.view);
        stage_bytes(&feed->host, offset, feed->buffer + (size_t)(first % feed->capacity) * UNIT,
                    smaller((size_t)count * UNIT, feed->host.size - offset), in_crowd);
        publish(feed, progress, first, count);
        feed->copying_ns += now_ns() - start;
    }
    feed->helpers--;
    return count > 0;
}

void feed_close(Feed *feed) {
    feed->progress = NULL;
    for (const int64_t start = now_ns(); feed->helpers > 0;)
        pause_after(now_ns() - start, PACE_SLEEP);
}

bool feed_was_shared(const Feed *feed) {
    return now_ns() - feed->waiting_until_ns < feed->copying_ns / 4 * 3;
}
