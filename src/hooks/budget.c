#include "hooks/budget.h"

#include "driver/unobserved.h"
#include "hooks/accounts.h"
#include "hooks/made_pools.h"
#include "observe/counters.h"
#include "observe/log.h"
#include "os/clock.h"
#include "os/settings.h"

#include <unistd.h>

enum {
    LONGEST_WAIT_NS = NS_PER_SECOND,
    PAUSE_US = 100
};

/* `asked`, `settled`, `ceiling` and those for pools are running sums, which may wrap around. */
typedef struct {
    /* An allocation far from the limit needs only these, and no lock. */
    _Alignas(64) _Atomic size_t asked;
    _Atomic size_t ceiling; /* for `asked` */
    _Atomic size_t spent_on_pools;
    atomic_bool has_pools;
    _Atomic size_t limit; /* 0 until it is first needed */

    size_t settled, settled_for_pools;
    size_t held;
    ptrdiff_t spare;            /* in pages that blocks share */
    size_t in_pools, in_graphs; /* as the driver last said */
    size_t counts_begun, latest_count;
    GraphNeed promised;
    size_t left_by_graphs; /* at most; these allocations outlive their graphs */
    int promises, waiters;
    bool has_graphs;
} Budget;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Budget budgets[MOST_BUDGETS];
static uint64_t changed_devices;

static size_t larger(size_t one, size_t other) {
    return one > other ? one : other;
}

static size_t ceiling_of(const Budget *budget) {
    const size_t for_graphs =
        budget->promised.lasting + budget->promised.passing + budget->left_by_graphs;
    return budget->limit + budget->settled - budget->held - budget->in_pools -
           larger(for_graphs, budget->in_graphs);
}

static ptrdiff_t room_in(const Budget *budget) {
    return (ptrdiff_t)(ceiling_of(budget) - budget->asked);
}

static Budget *to_change(int device) {
    changed_devices |= 1ULL << device;
    return &budgets[device];
}

void lock_budgets(void) {
    pthread_mutex_lock(&lock);
}

/* The way without the lock is closed while a thread waits for room, and while a graph lives, any
   launch of which may have taken more. */
void unlock_budgets(void) {
    for (; changed_devices; changed_devices &= changed_devices - 1) {
        Budget *budget = &budgets[__builtin_ctzll(changed_devices)];
        atomic_store_explicit(&budget->ceiling,
                              budget->promises || budget->waiters ? budget->settled
                                                                  : ceiling_of(budget),
                              memory_order_release);
    }
    pthread_mutex_unlock(&lock);
}

void unlock_budgets_in_child(void) {
    pthread_mutex_init(&lock, NULL);
}

void settle_room(int device, ptrdiff_t bytes) {
    to_change(device)->settled += bytes;
}

void change_holdings(int device, ptrdiff_t bytes, ptrdiff_t spare) {
    to_change(device)->held += bytes;
    budgets[device].spare += spare;
}

static size_t limit_within(size_t total) {
    const size_t limit = settings.memory_share ? total / WHOLE_DEVICE * settings.memory_share
                                               : settings.memory_limit;
    return limit < total ? limit : total;
}

/* Returns false for what is no device. */
static bool learn_limit(int device) {
    size_t total = 0;
    if (!has_budget(device))
        return false;
    if (!budgets[device].limit && bare.cuDeviceTotalMem(&total, device) == CUDA_SUCCESS)
        budgets[device].limit = limit_within(total);
    return budgets[device].limit;
}

/* On a full device, the driver trims pools and graphs too. Returns with the lock held. */
static void count_and_lock(int device, bool trims) {
    Budget *budget = &budgets[device];
    cuuint64_t in_graphs = 0;
    Observed observed;
    lock_budgets();
    const size_t count = ++budget->counts_begun;
    const size_t spent = budget->spent_on_pools;
    const bool has_graphs = budget->has_graphs;
    unlock_budgets();
    const bool is_unobserved = begin_unobserved(&observed) == CUDA_SUCCESS;
    const size_t in_pools = budget->has_pools ? reserved_by_pools(device, trims) : 0;
    if (has_graphs && trims)
        bare.cuDeviceGraphMemTrim(device);
    if (has_graphs)
        bare.cuDeviceGetGraphMemAttribute(device, CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT,
                                          &in_graphs);
    if (is_unobserved)
        end_unobserved(&observed);
    lock_budgets();
    close_ended_accounts(device);
    if (count < budget->latest_count)
        return;
    budget->latest_count = count;
    settle_room(device, (ptrdiff_t)(spent - budget->settled_for_pools));
    budget->settled_for_pools = spent;
    budget->in_pools = in_pools;
    budget->in_graphs = in_graphs;
    if (budget->left_by_graphs > in_graphs)
        budget->left_by_graphs = in_graphs;
}

void recount(int device) {
    count_and_lock(device, false);
    unlock_budgets();
}

void apply_limit(int device, size_t *available, size_t *total) {
    if (!learn_limit(device))
        return;
    if (total)
        *total = budgets[device].limit;
    if (!available)
        return;
    count_and_lock(device, false);
    const ptrdiff_t room = room_in(&budgets[device]);
    unlock_budgets();
    if (room < (ptrdiff_t)*available)
        *available = room > 0 ? room : 0;
}

static bool fits_between(size_t sum, size_t ceiling, size_t bytes) {
    return (ptrdiff_t)(ceiling - sum) >= 0 && bytes <= ceiling - sum;
}

static bool take_room(Budget *budget, size_t bytes, size_t ceiling) {
    size_t asked = atomic_load_explicit(&budget->asked, memory_order_relaxed);
    while (fits_between(asked, ceiling, bytes))
        if (atomic_compare_exchange_weak(&budget->asked, &asked, asked + bytes))
            return true;
    return false;
}

bool set_aside_at_once(int device, size_t bytes) {
    return !has_budget(device) || bytes == 0 ||
           take_room(&budgets[device], bytes, budgets[device].ceiling);
}

/* What is set aside is left out, since the driver may have counted it already. A limit can end
   within a page. */
static bool is_past_limit(const Budget *budget) {
    return (ptrdiff_t)(ceiling_of(budget) - budget->settled) <= -DEVICE_PAGE;
}

bool has_passed_limit(int device) {
    lock_budgets();
    const bool has_passed = is_past_limit(&budgets[device]);
    unlock_budgets();
    return has_passed;
}

static void count_waiter(int device, int more) {
    lock_budgets();
    to_change(device)->waiters += more;
    unlock_budgets();
}

/* Other threads' calls may have set aside far more than they will keep, so it waits for them. The
   wait is bounded, since such a call may itself be waiting for this thread's work. */
static bool wait_for_room(int device, size_t bytes, bool shares_page) {
    Budget *budget = &budgets[device];
    const int64_t deadline = now_ns() + LONGEST_WAIT_NS;
    for (bool trims = false;;) {
        count_and_lock(device, trims);
        const bool uses_spare = shares_page && budget->spare > 0 && !is_past_limit(budget);
        const size_t ceiling = ceiling_of(budget) + (uses_spare ? budget->spare : 0);
        const bool may_fit_soon = fits_between(budget->settled, ceiling, bytes);
        const bool fits = take_room(budget, bytes, ceiling);
        unlock_budgets();
        if (fits)
            return true;
        if (may_fit_soon && now_ns() < deadline)
            usleep(PAUSE_US);
        else if (trims)
            return false;
        else
            trims = true;
    }
}

bool try_to_set_aside(int device, size_t bytes, bool shares_page) {
    int cancel_state = 0;
    if (set_aside_at_once(device, bytes) || !learn_limit(device))
        return true;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    count_waiter(device, 1);
    const bool fits = wait_for_room(device, bytes, shares_page);
    count_waiter(device, -1);
    pthread_setcancelstate(cancel_state, NULL);
    return fits;
}

void note_refusal(int device, size_t bytes) {
    counter_add(LIMIT_REFUSALS, 1);
    if (logs(LOG_ERROR))
        log_line("%zu bytes more would pass CUDART_LITE_MEMORY_LIMIT, which is %zu on device %d",
                 bytes, (size_t)budgets[device].limit, device);
}

bool set_aside(int device, size_t bytes, bool shares_page) {
    const bool fits = try_to_set_aside(device, bytes, shares_page);
    if (!fits)
        note_refusal(device, bytes);
    return fits;
}

void give_up_room(int device, size_t bytes) {
    if (bytes == 0 || !learn_limit(device))
        return;
    lock_budgets();
    settle_room(device, (ptrdiff_t)bytes);
    unlock_budgets();
}

/* It stays set aside until the next count. */
void spend_on_pool(int device, size_t bytes) {
    if (!has_budget(device))
        return;
    atomic_store_explicit(&budgets[device].has_pools, true, memory_order_relaxed);
    budgets[device].spent_on_pools += bytes;
}

bool promise_to_graph(int device, GraphNeed need) {
    if (!learn_limit(device))
        return true;
    Budget *budget = &budgets[device];
    lock_budgets();
    /* It counts as a promise already, so that the shared part cannot shrink meanwhile. */
    to_change(device)->promises++;
    budget->has_graphs = true;
    const size_t more =
        need.lasting + larger(need.passing, budget->promised.passing) - budget->promised.passing;
    unlock_budgets();
    if (!set_aside(device, more, false)) {
        withdraw_promise(device, 0);
        return false;
    }
    lock_budgets();
    settle_room(device, (ptrdiff_t)more);
    budget->promised.lasting += need.lasting;
    budget->promised.passing = larger(need.passing, budget->promised.passing);
    unlock_budgets();
    return true;
}

/* What the graph had taken stays reserved until a trim. */
void withdraw_promise(int device, size_t lasting) {
    if (!learn_limit(device))
        return;
    count_and_lock(device, false);
    Budget *budget = to_change(device);
    budget->promised.lasting -= lasting;
    budget->left_by_graphs += lasting;
    if (--budget->promises == 0)
        budget->promised.passing = 0;
    unlock_budgets();
}
