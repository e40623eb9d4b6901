/* Decides whether staging a copy pays, and whether setting staging up does. It knows only what it
   is told, the time included, and calls nothing. */
#ifndef STAGING_COST_MODEL_H
#define STAGING_COST_MODEL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SMALLEST_KEPT_ON_A_SLOW_LINK = 16 << 20,
    SMALLEST_RING_COPY = 4 << 20, /* A smaller one is a medium copy. */
    WORKERS_STAY_AWAKE_NS = 100000,
    SIZE_CLASSES = 5,
    PRICE_OF_PINNING_NS = 7000000, /* with the threads, the self-test and the first graphs */
    PATIENCE_NS = 20000000,
    NO_SET_UP = -1
};

typedef struct {
    size_t bytes;
    bool upload;
    int workers;
    int64_t start_ns;
    bool found_idle; /* a long copy that the driver makes, in a stream with no earlier work */
} Job;

typedef struct {
    int64_t queued_ns;  /* behind earlier work */
    int64_t link_ns;    /* with the host waiting for the device */
    int64_t copying_ns; /* summed over the workers */
    int copies;         /* that shared them */
} Timing;

/* All zero at first. Races on these fields are harmless: they only shift a decision. */
typedef struct {
    struct Account {
        _Atomic int64_t debt_ns;  /* lost by staging, and not yet made up for */
        atomic_int driver_saving; /* in 256ths of the driver's assumed time */
        atomic_int driver_excess; /* the same, for long copies on a shared link */
        atomic_int untimed;       /* lone medium uploads staged since the driver made one */
    } accounts[2][SIZE_CLASSES];
    _Atomic int64_t forgone_ns; /* what staging would have saved since the last set-up began */
    atomic_int quick_downloads; /* in a row, by the driver */
    atomic_size_t run_bytes;
    _Atomic int64_t run_ends_ns, workers_sleep_ns, retry_ns;
} CostModel;

bool model_favours_staging(const CostModel *model, Job job);
int64_t price_of_graph(size_t chunks);
/* For a job that needs a set-up of this price first. Returns NO_SET_UP if that would not pay yet.
   Otherwise the set-up is to begin, and the job may wait for it this long, which may be 0. */
int64_t model_plan_set_up(CostModel *model, Job job, int64_t price_ns, bool is_under_way);
void model_note_failed_set_up(CostModel *model, int64_t now);
/* False for a while after a failed set-up. */
bool model_may_set_up(const CostModel *model, int64_t now);

/* Looking for untouched pages costs a short download up to a third of its time. So it is worth it
   only after one that was slow, as they make it, or that waited, which hides the cost. */
bool model_expects_faults(const CostModel *model);

void model_note_staged(CostModel *model, Job job, Timing timing, int64_t now);
void model_note_driver(CostModel *model, Job job, int64_t now);
/* For other time that the job has lost to staging. */
void model_charge(CostModel *model, Job job, int64_t loss_ns);

#endif
