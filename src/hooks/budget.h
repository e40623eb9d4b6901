/* CUDART_LITE_MEMORY_LIMIT: what the process may still take of each device. Room is set aside
   before the driver is asked, so threads cannot pass the limit together. */
#ifndef HOOKS_BUDGET_H
#define HOOKS_BUDGET_H

#include "driver/driver.h"

enum {
    MOST_BUDGETS = 64, /* one for each device */
    DEVICE_PAGE = 2 << 20,
    POOL_STEP = 32 << 20 /* by which the driver lets a pool or the memory of graphs grow */
};

static inline size_t rounded_up(size_t bytes, size_t unit) {
    return bytes > SIZE_MAX - unit ? SIZE_MAX : (bytes + unit - 1) / unit * unit;
}

static inline size_t product(size_t one, size_t other) {
    size_t result = 0;
    return __builtin_mul_overflow(one, other, &result) ? SIZE_MAX : result;
}

/* What has no device takes no room. */
static inline bool has_budget(int device) {
    return (unsigned)device < MOST_BUDGETS;
}

/* Makes a device's total and free memory those within the limit. `available` may be NULL. */
void apply_limit(int device, size_t *available, size_t *total);

/* Returns false, after a line in the log, if there is no room. A block that shares a page can also
   use what such pages have spare. */
bool set_aside(int device, size_t bytes, bool shares_page);
/* Its two halves. */
bool try_to_set_aside(int device, size_t bytes, bool shares_page);
void note_refusal(int device, size_t bytes);
/* The first half without a lock or a query. */
bool set_aside_at_once(int device, size_t bytes);
/* Each ends what was set aside. The driver keeps the count of pools. */
void give_up_room(int device, size_t bytes);
void spend_on_pool(int device, size_t bytes);

/* That happens if memory that looked free could not serve, and the driver took more. */
bool has_passed_limit(int device);
/* Asks the driver what pools and graphs have. */
void recount(int device);

typedef struct {
    size_t lasting; /* what is still allocated when the graph ends */
    size_t passing; /* the rest, which graphs share */
} GraphNeed;

/* Graphs take their memory when they are launched, which has no hook. So it counts from their
   instantiation. Returns false as set_aside does. */
bool promise_to_graph(int device, GraphNeed need);
void withdraw_promise(int device, size_t lasting);

/* One lock guards the budgets and the accounts. */
void lock_budgets(void);
void unlock_budgets(void);
/* A child that was forked before the driver started can use it, and keeps the limit. */
void unlock_budgets_in_child(void);
/* These need the lock, and take negative amounts too. */
void settle_room(int device, ptrdiff_t bytes);
void change_holdings(int device, ptrdiff_t bytes, ptrdiff_t spare);

#endif
