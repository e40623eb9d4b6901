/* The cost model, on a clock that the test advances. */
#include "staging/cost_model.h"

#include "check.h"

enum {
    US = 1000,
    MS = 1000 * US
};

static CostModel model;
static int64_t now = MS;
static int workers = 9;
static bool upload = true, idle = true;

typedef struct {
    size_t bytes;
    int64_t driver_ns, staged_ns, gap_ns;
    Timing timing;
} Work;

static Job job_of(size_t bytes) {
    return (Job){bytes, upload, workers, now, idle && bytes >= SMALLEST_KEPT_ON_A_SLOW_LINK};
}

/* Makes copies as the engine would, and returns how many were staged. */
static int make_copies(int count, Work work) {
    int total = 0;
    work.timing.copies += work.timing.copies == 0;
    for (int i = 0; i < count; i++) {
        const Job job = job_of(work.bytes);
        const bool staged = model_favours_staging(&model, job);
        now += staged ? work.staged_ns : work.driver_ns;
        if (staged)
            model_note_staged(&model, job, work.timing, now);
        else
            model_note_driver(&model, job, now);
        now += work.gap_ns;
        total += staged;
    }
    return total;
}

static const Work GAINING = {4 * MIB, 400 * US, 200 * US, MS, {0}};

static Work taking(Work work, int64_t staged_ns) {
    work.staged_ns = staged_ns;
    return work;
}

CASE(copies_that_gain_are_all_staged_and_one_stall_does_not_stop_them) {
    EQUAL(make_copies(1000, GAINING), 1000);
    EQUAL(make_copies(1, taking(GAINING, 60000LL * MS)), 1);
    EQUAL(make_copies(1000, GAINING), 1000);
}

CASE(retries_on_a_busy_machine_lose_under_three_percent) {
    const int64_t start = now;
    const int tries = make_copies(10000, taking(GAINING, 4 * MS));
    TRUE(tries > 5);
    TRUE(now - start < 10000 * (GAINING.gap_ns + GAINING.driver_ns * 103 / 100));
    TRUE(make_copies(1000, GAINING) > 0);
    EQUAL(make_copies(1000, GAINING), 1000);
}

CASE(long_stalls_that_recur_are_paid_for_in_full) {
    TRUE(make_copies(20000, taking(GAINING, 70 * MS)) <= 3);
}

CASE(very_long_stalls_are_forgiven_within_seconds) {
    EQUAL(make_copies(2, taking(GAINING, 60000LL * MS)), 2);
    EQUAL(make_copies(1000, GAINING), 0);
    TRUE(make_copies(20000, GAINING) > 0);
}

CASE(a_loss_says_nothing_of_other_sizes_or_the_other_direction) {
    make_copies(10, taking(GAINING, 4 * MS));
    TRUE(!model_favours_staging(&model, job_of(4 * MIB)));
    TRUE(model_favours_staging(&model, job_of(64 * MIB)));
    TRUE(model_favours_staging(&model, (Job){4 * MIB, false, workers, now, false}));
}

CASE(what_would_delay_the_driver_too_is_no_loss) {
    const Timing causes[] = {{.queued_ns = 4 * MS}, {.copying_ns = 30 * MS}, {.copies = 16}};
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
        EQUAL(make_copies(100, (Work){4 * MIB, 4 * MS, 4 * MS, MS, causes[i]}), 100);
}

CASE(only_a_long_copy_stays_staged_on_a_shared_link) {
    EQUAL(make_copies(100, (Work){64 * MIB, 15 * MS, 15 * MS, MS, {.link_ns = 13 * MS}}), 100);
    TRUE(make_copies(100, (Work){4 * MIB, MS, MS, MS, {.link_ns = 800 * US}}) < 10);
}

CASE(a_long_copy_that_starves_on_a_shared_link_is_staged_again_within_a_second) {
    const Work shared = {64 * MIB, 25 * MS, 12 * MS, 0, {.link_ns = 10 * MS}};
    EQUAL(make_copies(2, taking(shared, 1000LL * MS)), 2);
    TRUE(make_copies(100, shared) >= 60);
}

CASE(long_copies_stay_staged_while_the_driver_is_slower_still_and_no_longer) {
    TRUE(make_copies(1000, (Work){64 * MIB, 35 * MS, 10 * MS, 0, {0}}) > 970);
    TRUE(make_copies(100, (Work){64 * MIB, 5 * MS, 10 * MS, 0, {0}}) < 90);
    TRUE(make_copies(1000, (Work){64 * MIB, 5 * MS, 10 * MS, 0, {0}}) < 30);
}

CASE(long_waits_for_kernels_do_not_pass_for_a_shared_link) {
    idle = false;
    const Work behind_kernels = {64 * MIB, 500 * MS, 550 * MS, 0, {.queued_ns = 495 * MS}};
    const int64_t start = now;
    TRUE(make_copies(1000, behind_kernels) > 0);
    TRUE(now - start < 1000 * behind_kernels.driver_ns * 103 / 100);
}

CASE(a_driver_that_is_seen_to_be_faster_keeps_the_copies) {
    const Job job = job_of(4 * MIB);
    now += 150 * US;
    model_note_driver(&model, job, now);
    now += MS;
    EQUAL(make_copies(1000, (Work){4 * MIB, 150 * US, 200 * US, MS, {0}}), 0);
    TRUE(make_copies(1000, GAINING) > 950);
}

CASE(few_workers_take_only_larger_copies) {
    workers = 1;
    TRUE(!model_favours_staging(&model, job_of(1024 * (size_t)MIB)));
    workers = 2;
    TRUE(!model_favours_staging(&model, job_of(4 * MIB)));
    TRUE(model_favours_staging(&model, job_of(8 * MIB)));
}

CASE(short_downloads_are_staged_only_in_a_run) {
    upload = false;
    EQUAL(make_copies(1000, (Work){MIB, 120 * US, 70 * US, 200 * US, {0}}), 0);
    EQUAL(make_copies(1000, (Work){MIB, 120 * US, 70 * US, 5 * US, {0}}), 999);
    EQUAL(make_copies(1000, (Work){MIB / 4, 36 * US, 36 * US, 5 * US, {0}}), 0);
    EQUAL(make_copies(1000, (Work){2 * MIB, 200 * US, 100 * US, MS, {0}}), 1000);
}

CASE(faults_are_expected_at_first_and_after_a_slow_download) {
    const Work quick = {MIB / 4, 36 * US, 0, MS, {0}};
    upload = false;
    for (int turn = 0; turn < 2; turn++) {
        TRUE(model_expects_faults(&model));
        make_copies(3, quick);
        TRUE(model_expects_faults(&model));
        make_copies(1, quick);
        TRUE(!model_expects_faults(&model));
        make_copies(1, (Work){MIB / 4, 110 * US, 0, MS, {0}});
    }
}

/* The driver's time is that of the call, which leaves the last transfer under way. */
static Work lone_upload(size_t bytes, int64_t driver_ns, int64_t staged_ns) {
    return (Work){bytes, driver_ns, staged_ns, 400 * US, {0}};
}

CASE(lone_uploads_are_staged_only_while_their_source_is_out_of_the_cache) {
    for (int turn = 0; turn < 2; turn++) {
        TRUE(make_copies(1000, lone_upload(3 * MIB / 2, 190 * US, 130 * US)) > 930);
        TRUE(make_copies(1000, lone_upload(3 * MIB / 2, 75 * US, 110 * US)) < 64);
    }
    EQUAL(make_copies(1000, lone_upload(MIB / 4, 30 * US, 30 * US)), 0);
}

CASE(a_driver_that_is_slow_only_after_a_rest_gets_lone_uploads_back) {
    int rested = 0;
    int staged = 0;
    for (int i = 0; i < 1000; i++) {
        const int count =
            make_copies(1, lone_upload(MIB, i < 50 || rested ? 130 * US : 80 * US, 140 * US));
        rested = count ? 2 : rested - (rested > 0);
        staged += count;
    }
    TRUE(staged > 0 && staged < 64);
}

CASE(a_short_upload_is_staged_only_where_that_gains) {
    EQUAL(make_copies(1000, (Work){MIB / 4, 20 * US, 45 * US, 5 * US, {0}}), 0);
    EQUAL(make_copies(1000, (Work){MIB / 4, 38 * US, 50 * US, 5 * US, {0}}), 0);
    now += MS;
    EQUAL(make_copies(1000, (Work){MIB, 60 * US, 120 * US, 400 * US, {0}}), 0);
    TRUE(make_copies(1000, (Work){MIB, 150 * US, 70 * US, 5 * US, {0}}) > 990);
    TRUE(make_copies(1000, (Work){3 * MIB, 400 * US, 170 * US, 400 * US, {0}}) > 950);
}

CASE(runs_that_end_as_the_workers_wake_seldom_wake_them) {
    upload = false;
    int wakings = 0;
    for (int run = 0; run < 10000; run++, now += MS)
        wakings += make_copies(2, (Work){MIB, 120 * US, 180 * US, 5 * US, {0}});
    TRUE(wakings > 0 && wakings * 60 < 10000 * 2 * 120 * 3 / 100);
}

CASE(medium_copies_that_are_refused_are_seldom_tried) {
    int tries = 0;
    for (int i = 0; i < 10000; i++) {
        const Job job = job_of(MIB);
        if (model_favours_staging(&model, job)) {
            model_charge(&model, job, 10 * US);
            tries++;
        }
        model_note_driver(&model, job, now += 120 * US);
    }
    TRUE(tries > 0 && tries < 2500);
}

/* Returns how many copies the driver made before the model did not say NO_SET_UP. */
static int copies_until_set_up(bool is_under_way, int64_t *patience) {
    for (int copies = 0;; copies++, now += MS) {
        const Job job = job_of(4 * MIB);
        *patience = model_plan_set_up(&model, job, PRICE_OF_PINNING_NS, is_under_way);
        if (*patience != NO_SET_UP)
            return copies;
        model_note_driver(&model, job, now += GAINING.driver_ns);
    }
}

CASE(short_copies_begin_a_set_up_once_it_pays_and_wait_only_if_it_drags_on) {
    int64_t patience = 0;
    const int copies = copies_until_set_up(false, &patience);
    TRUE(copies > 20 && copies < 60);
    EQUAL(patience, 0);
    EQUAL(copies_until_set_up(true, &patience), copies);
    EQUAL(patience, 20 * MS);
    EQUAL(copies_until_set_up(true, &patience), 0);
}

CASE(a_long_copy_waits_for_a_time_that_grows_with_it) {
    EQUAL(model_plan_set_up(&model, job_of(256 * MIB), PRICE_OF_PINNING_NS, false), 20 * MS);
    EQUAL(model_plan_set_up(&model, job_of((size_t)16 << 30), PRICE_OF_PINNING_NS, false) / MS,
          134);
}

CASE(a_failed_set_up_is_tried_again_after_a_second) {
    model_note_failed_set_up(&model, now);
    TRUE(!model_may_set_up(&model, now + 999 * MS));
    TRUE(model_may_set_up(&model, now + 1000 * MS));
}
