/* CUDART_LITE_MEMORY_LIMIT: what the process may still take of each device. Room is set aside
   before the driver is asked, so threads cannot pass the limit together. */
#ifndef HOOKS_BUDGET_H
#define HOOKS_BUDGET_H

#include "driver/driver.h"
#include "observe/ledger.h"

enum {
    DEVICE_PAGE = 2 << 20
};

static inline size_t rounded_up(size_t bytes, size_t unit) {
    return bytes > SIZE_MAX - unit ? SIZE_MAX : (bytes + unit - 1) / unit * unit;
}

/* Makes a device's total and free memory those within the limit. `available` may be NULL. */
void apply_limit(int device, size_t *available, size_t *total);

/* Returns false, after a line in the log, if there is no room. What has no device takes none. */
bool set_aside(int device, size_t bytes);
/* The same, but it asks the driver nothing, and a refusal is no failure yet. */
bool set_aside_at_once(int device, size_t bytes);
/* Each ends what was set aside. The driver keeps the count of pools and graphs. */
void give_up_room(int device, size_t bytes);
void spend_on_item(int device, uint64_t handle, size_t bytes);
void spend_on_physical_memory(int device, uint64_t handle, size_t bytes);
void spend_on_pool(int device, size_t bytes);
/* For when a pool's free memory is to serve. Returns false as set_aside does. */
bool may_reuse_pooled(int device, size_t bytes, size_t reusable);

/* Graphs take their memory when they are launched, and share it. So while any that allocates lives,
   the largest need is counted. Returns false if that does not fit. */
bool promise_to_graph(int device, size_t need);
void withdraw_promise(int device);

/* Returns the ledger, locked. */
Ledger *open_ledger(void);
void close_ledger(void);
/* A child that was forked before the driver started can use it, and keeps the limit. */
void reopen_ledger_in_child(void);
/* For a context that the program created. A primary one's end is noticed. */
void close_account_of(CUcontext context);

#endif
