/* When copies count as a run, and when staging is judged no faster than the driver. */
#include "check.h"
#include "staging/copy_run.h"

enum {
    SIZE = MIB / 4,
    DRIVER_NS = 40000
};

static CopyRun run;
static int64_t now = 1;

/* Makes copies as the engine would, and returns how many were staged. */
static int make_copies(int count, int64_t staged_ns, int64_t gap_ns) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        const bool staged = copy_run_join(&run, SIZE, now);
        now += staged ? staged_ns : DRIVER_NS;
        if (staged)
            copy_run_note_staged(&run, SIZE, false, now);
        now += gap_ns;
        total += staged;
    }
    return total;
}

CASE(a_run_is_staged_sooner_after_a_long_one) {
    EQUAL(make_copies(100, DRIVER_NS / 2, 5000), 100 - 32);
    now += 50000;
    EQUAL(make_copies(33, DRIVER_NS / 2, 5000), 33 - 8);
    now += 50000;
    EQUAL(make_copies(33, DRIVER_NS / 2, 5000), 1);
}

CASE(copies_with_pauses_are_no_run) {
    EQUAL(make_copies(1000, DRIVER_NS / 2, 100000), 0);
}

CASE(a_run_that_gains_nothing_goes_to_the_driver_until_it_does) {
    make_copies(2000, DRIVER_NS, 0);
    const int tries = make_copies(2000, DRIVER_NS, 0);
    TRUE(tries > 0 && tries < 40);
    make_copies(520, DRIVER_NS / 2, 0);
    EQUAL(make_copies(1000, DRIVER_NS / 2, 0), 1000);
}

CASE(building_a_graph_does_not_count_against_a_run) {
    make_copies(100, DRIVER_NS / 2, 0);
    for (int i = 0; i < 100; i++) {
        TRUE(copy_run_join(&run, SIZE, now));
        now += 20 * (int64_t)DRIVER_NS;
        copy_run_note_staged(&run, SIZE, true, now);
        EQUAL(make_copies(7, DRIVER_NS / 2, 0), 7);
    }
}
