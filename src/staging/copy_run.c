#include "staging/copy_run.h"

#include "staging/geometry.h"

enum {
    MIB = 1 << 20,
    /* Waking the workers costs the caller up to 50 us, which is 3% of a run that ends right then.
       They are woken earlier if the last run was long. */
    SHORTEST_RUN = 8 * MIB,
    SHORTEST_RUN_AFTER_A_LONG_ONE = 2 * MIB,
    LONG_RUN = 16 * MIB,
    /* Each retry has that cost too, so a slow run backs off for longer than other copies do. */
    COPIES_IN_A_SKIP = 4,
    TIMED_STRETCH = 2 * MIB,
    SMALLEST_GAIN_PERCENT = 5,
    SLOW_DRIVER_BYTES_PER_NS = 4,
    /* Workers spin through the gaps, so a gap must be short beside the copy. */
    GAP_NS = 30000,
    BYTES_PER_NS_OF_GAP = 16,
    LONGEST_GAP_NS = 100000
};

#define SET(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)

static int64_t gap_after(size_t size) {
    return (int64_t)smaller(GAP_NS + size / BYTES_PER_NS_OF_GAP, LONGEST_GAP_NS);
}

static void judge_stretch(CopyRun *run, bool staged, int64_t ns_per_mib) {
    const int64_t driver = run->driver_ns_per_mib;
    if (!staged)
        SET(run->driver_ns_per_mib, ns_per_mib);
    else if (driver > 0)
        backoff_note(&run->slowness, ns_per_mib < driver - driver / 100 * SMALLEST_GAIN_PERCENT);
}

/* A copy is timed until the next one begins, which includes the program's wait for it. */
static void time_last_copy(CopyRun *run, int64_t now) {
    Stretch *stretch = &run->stretch;
    const bool staged = run->last_was_staged;
    const size_t before = stretch->staged == staged ? stretch->bytes : 0;
    const size_t bytes = before + run->last_size;
    if (before == 0) {
        SET(stretch->start_ns, run->last_start_ns);
        SET(stretch->staged, staged);
    }
    SET(stretch->bytes, bytes < TIMED_STRETCH ? bytes : 0);
    if (bytes >= TIMED_STRETCH)
        judge_stretch(run, staged, (now - stretch->start_ns) * 1024 / (int64_t)(bytes / 1024));
}

/* A verdict on copies of one size says little about another. */
static void begin_run(CopyRun *run, size_t size) {
    SET(run->follows_long_run, run->bytes >= LONG_RUN);
    SET(run->stretch.bytes, 0);
    if (size != run->last_size)
        backoff_note(&run->slowness, true);
}

static bool skips_for_slowness(CopyRun *run) {
    return run->slowness.skips_left > 0 &&
           (++run->slow_copies % COPIES_IN_A_SKIP != 0 || backoff_skips(&run->slowness));
}

bool copy_run_join(CopyRun *run, size_t size, int64_t now) {
    const size_t before = now <= run->deadline_ns ? run->bytes : 0;
    const int64_t duration = (int64_t)(smaller(size, SHORTEST_RUN) / SLOW_DRIVER_BYTES_PER_NS);
    if (before > 0)
        time_last_copy(run, now);
    else
        begin_run(run, size);
    SET(run->bytes, smaller(before + size, LONG_RUN));
    SET(run->deadline_ns, now + duration + gap_after(size));
    SET(run->last_start_ns, now);
    SET(run->last_size, size);
    SET(run->last_was_staged, false);
    return before >= (run->follows_long_run ? SHORTEST_RUN_AFTER_A_LONG_ONE : SHORTEST_RUN) &&
           !skips_for_slowness(run);
}

void copy_run_note_staged(CopyRun *run, size_t size, bool was_set_up, int64_t now) {
    if (was_set_up) {
        SET(run->last_size, 0);
        SET(run->stretch.bytes, 0);
    }
    SET(run->deadline_ns, now + gap_after(size));
    SET(run->last_was_staged, true);
}
