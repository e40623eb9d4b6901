#include "staging/cost_model.h"

/* Each route is assumed to take a fixed time, plus the bytes over a rate. The driver is assumed to
   be at its best, with the memory in the cache, and timing can mostly only show it to be faster:
   its calls also wait for earlier work, and nothing tells for how long. */
enum {
    DRIVER_FIXED_NS = 20000,
    DRIVER_BYTES_PER_NS = 13,
    STAGED_FIXED_NS = 34000,
    LEAD_NS = 14000, /* An upload's workers begin only after its graph's spare transfer. */
    WAKING_NS = 60000,
    BYTES_PER_NS_OF_A_WORKER = 8,
    STAGED_BYTES_PER_NS = 40,
    TRANSFER_FIXED_NS = 8000,
    TRANSFER_BYTES_PER_NS = 55,
    DRIVER_CHUNK = 1 << 20, /* Its last is still under way when the driver's upload returns. */
    GRAPH_FIXED_NS = 100000,
    GRAPH_NS_PER_CHUNK = 7000
};

enum {
    WHOLE = 256,
    LARGEST_SAVING = 192,
    SAVING_FORGOTTEN = 8,
    /* The driver's medium uploads seldom wait, so their time also shows when the source is out of
       the cache. A lone one gains little unless it is, so the driver is timed again now and then.
       That takes three copies, since its two buffers have left the cache by then. */
    LOWEST_SAVING_OF_AN_UPLOAD = -128,
    MOST_UNTIMED = 63,
    TIMED_IN_A_ROW = 3,
    QUICK_WITHOUT_FAULTS = 4,
    /* Staging may be this far in debt, plus one copy's time. */
    ALLOWANCE_NS = 2000000,
    /* Each copy by the driver repays this part of its time, which bounds what retries can lose. */
    REPAYMENT = 64,
    LONGEST_STALL_NS = 100000000,
    /* On a shared link the driver's small chunks would wait behind the large ones of other
       processes. So the link never counts against a long copy. One that is slow in an idle stream
       repays faster, and the next staged ones are compared with it, less and less. */
    LARGEST_EXCESS = 3 * WHOLE,
    REPAYMENT_ON_A_SLOW_LINK = 8,
    /* Workers poll through the gaps of a run, so a gap must be short beside the copy. */
    GAP_NS = 30000,
    SHORTEST_RUN = 1 << 20,
    BYTES_PER_NS_OF_GAP = 16,
    BYTES_PER_NS_OF_PATIENCE = 128, /* about a twentieth of the driver's time for a long upload */
    RETRY_NS = 1000000000
};

static int64_t least(int64_t one, int64_t other) {
    return one < other ? one : other;
}

static int64_t most(int64_t one, int64_t other) {
    return one > other ? one : other;
}

static int size_class(Job job) {
    int found = 0;
    while (found < SIZE_CLASSES - 1 && job.bytes >> 2 * found >= 1 << 20)
        found++;
    return found;
}

static bool is_medium_upload(Job job) {
    return job.upload && job.bytes < SMALLEST_RING_COPY;
}

#define ACCOUNT(model, job) (&(model)->accounts[(job).upload][size_class(job)])

static int64_t assumed_driver_ns(Job job) {
    return DRIVER_FIXED_NS + (int64_t)(job.bytes / DRIVER_BYTES_PER_NS);
}

static int64_t driver_ns(const CostModel *model, Job job) {
    return assumed_driver_ns(job) * (WHOLE - ACCOUNT(model, job)->driver_saving) / WHOLE;
}

static int64_t driver_lately_ns(const CostModel *model, Job job) {
    return driver_ns(model, job) +
           assumed_driver_ns(job) * ACCOUNT(model, job)->driver_excess / WHOLE;
}

static int64_t transfer_ns(size_t bytes) {
    return bytes > 0 ? TRANSFER_FIXED_NS + (int64_t)(bytes / TRANSFER_BYTES_PER_NS) : 0;
}

static int64_t staged_ns(Job job, bool awake) {
    const int64_t rate =
        least(STAGED_BYTES_PER_NS, (int64_t)job.workers * BYTES_PER_NS_OF_A_WORKER);
    return STAGED_FIXED_NS + (job.upload ? LEAD_NS : 0) + (awake ? 0 : WAKING_NS) +
           (int64_t)job.bytes / rate;
}

static bool is_in_run(const CostModel *model, Job job) {
    return job.start_ns <= model->run_ends_ns && model->run_bytes >= SHORTEST_RUN;
}

/* What staging would save on copies like this one, if the driver takes that long. */
static int64_t gain_ns(const CostModel *model, Job job, int64_t by_driver_ns) {
    return by_driver_ns - staged_ns(job, is_in_run(model, job));
}

/* The copy that wakes the workers for a run loses time, and needs room for that in the account. */
bool model_favours_staging(const CostModel *model, Job job) {
    const int64_t by_driver = driver_ns(model, job);
    const int64_t loss = staged_ns(job, job.start_ns <= model->workers_sleep_ns) - by_driver;
    return gain_ns(model, job, by_driver) > 0 && ACCOUNT(model, job)->untimed < MOST_UNTIMED &&
           ACCOUNT(model, job)->debt_ns + most(loss, 0) <=
               ALLOWANCE_NS + driver_lately_ns(model, job);
}

int64_t price_of_graph(size_t chunks) {
    return GRAPH_FIXED_NS + (int64_t)chunks * GRAPH_NS_PER_CHUNK;
}

/* A long upload does not come from the cache, so the driver takes longer than is assumed. Copies
   that follow each other closely keep the driver from getting on with a set-up, so they all wait
   once one does, or once they have forgone its price a second time. */
int64_t model_plan_set_up(CostModel *model, Job job, int64_t price_ns, bool is_under_way) {
    const int64_t gain = gain_ns(model, job, driver_ns(model, job) * (job.upload ? 3 : 2) / 2);
    if (model->forgone_ns + gain < price_ns)
        return NO_SET_UP;
    const bool waits = gain >= price_ns || is_under_way;
    model->forgone_ns = waits ? price_ns : 0;
    return waits ? most(PATIENCE_NS, (int64_t)(job.bytes / BYTES_PER_NS_OF_PATIENCE)) : 0;
}

void model_note_failed_set_up(CostModel *model, int64_t now) {
    model->retry_ns = now + RETRY_NS;
}

bool model_may_set_up(const CostModel *model, int64_t now) {
    return now >= model->retry_ns;
}

/* A first loss may be chance, so it never stops staging by itself. */
void model_charge(CostModel *model, Job job, int64_t loss_ns) {
    struct Account *account = ACCOUNT(model, job);
    const int64_t debt = account->debt_ns;
    const int64_t limit = (debt > 0 ? LONGEST_STALL_NS : ALLOWANCE_NS) + driver_ns(model, job);
    account->debt_ns = most(debt + least(loss_ns, limit), 0);
}

static void extend_run(CostModel *model, Job job, int64_t now) {
    model->run_bytes = job.bytes + (job.start_ns <= model->run_ends_ns ? model->run_bytes : 0);
    model->run_ends_ns =
        now + least(GAP_NS + (int64_t)(job.bytes / BYTES_PER_NS_OF_GAP), WORKERS_STAY_AWAKE_NS);
}

/* Page faults, a disk and narrow rows slow the driver down too, and show in the workers' own time.
   The driver makes concurrent copies one at a time, and each bears its share of a loss. */
void model_note_staged(CostModel *model, Job job, Timing timing, int64_t now) {
    const int64_t by_driver =
        most(driver_lately_ns(model, job) * timing.copies, timing.copying_ns / 2);
    const int64_t excused = most(timing.queued_ns - STAGED_FIXED_NS, 0) +
                            (job.bytes >= SMALLEST_KEPT_ON_A_SLOW_LINK ? timing.link_ns : 0);
    model_charge(model, job, (now - job.start_ns - excused - by_driver) / timing.copies);
    struct Account *account = ACCOUNT(model, job);
    account->driver_excess = (int)most(account->driver_excess - SAVING_FORGOTTEN, 0);
    if (is_medium_upload(job) && !is_in_run(model, job))
        account->untimed++;
    model->workers_sleep_ns = now + WORKERS_STAY_AWAKE_NS;
    extend_run(model, job, now);
}

bool model_expects_faults(const CostModel *model) {
    return model->quick_downloads < QUICK_WITHOUT_FAULTS;
}

static int64_t repayment_ns(Job job, int64_t taken_ns) {
    const int64_t assumed = assumed_driver_ns(job);
    const bool starved = job.found_idle && taken_ns > 3 * assumed;
    return most(taken_ns / REPAYMENT,
                starved ? least(taken_ns / REPAYMENT_ON_A_SLOW_LINK, assumed) : 0);
}

/* More than twice the assumed time was probably a wait. */
void model_note_driver(CostModel *model, Job job, int64_t now) {
    struct Account *account = ACCOUNT(model, job);
    const int64_t assumed = assumed_driver_ns(job);
    const int64_t unsent = is_medium_upload(job) ? least((int64_t)job.bytes, DRIVER_CHUNK) : 0;
    const int64_t taken = least(now - job.start_ns + transfer_ns((size_t)unsent), 2 * assumed);
    const int64_t saving = least(WHOLE - taken * WHOLE / assumed, LARGEST_SAVING);
    const int64_t lowest = is_medium_upload(job) ? LOWEST_SAVING_OF_AN_UPLOAD : 0;
    account->driver_saving =
        (int)most(saving, most(account->driver_saving - SAVING_FORGOTTEN, lowest));
    const int untimed = account->untimed;
    account->untimed =
        untimed >= MOST_UNTIMED && untimed + 1 < MOST_UNTIMED + TIMED_IN_A_ROW ? untimed + 1 : 0;
    if (!job.upload)
        model->quick_downloads =
            taken < 2 * assumed ? (int)least(model->quick_downloads + 1, QUICK_WITHOUT_FAULTS) : 0;
    if (job.found_idle)
        account->driver_excess =
            (int)least(most((now - job.start_ns) * WHOLE / assumed - WHOLE, 0), LARGEST_EXCESS);
    model->forgone_ns += most(gain_ns(model, job, taken), 0);
    model_charge(model, job, -repayment_ns(job, now - job.start_ns));
    extend_run(model, job, now);
}
