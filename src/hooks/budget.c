#include "hooks/budget.h"

#include "driver/streams.h"
#include "driver/unobserved.h"
#include "hooks/made_pools.h"
#include "observe/counters.h"
#include "observe/log.h"
#include "os/settings.h"

enum {
    MOST_DEVICES = 64,
    /* The first are the devices' own, for memory that outlives contexts. */
    MOST_ACCOUNTS = MOST_DEVICES + 192
};

typedef struct {
    _Atomic size_t limit; /* 0 until it is first needed */
    size_t held, aside;
    /* As the driver last said, and for pools with all that they may have grown by since. */
    size_t in_pools, in_graphs;
    size_t spent_on_pools; /* ever; it wraps around */
    size_t promised, promises;
    bool has_pools, has_graphs;
} Budget;

typedef struct {
    CUcontext context; /* NULL in a free one, and in a device's */
    ContextId id;
    size_t bytes;
    int device;
    uint32_t generation;
    bool is_primary;
} Account;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Budget budgets[MOST_DEVICES];
static Account accounts[MOST_ACCOUNTS];

static void change(uint32_t index, int count, uint64_t bytes) {
    accounts[index].bytes += count * bytes;
    budgets[index < MOST_DEVICES ? (int)index : accounts[index].device].held += count * bytes;
}

static uint32_t generation_of(uint32_t index) {
    return accounts[index].generation;
}

static Ledger ledger = {.change = change, .generation_of = generation_of};

Ledger *open_ledger(void) {
    pthread_mutex_lock(&lock);
    return &ledger;
}

void close_ledger(void) {
    pthread_mutex_unlock(&lock);
}

void reopen_ledger_in_child(void) {
    pthread_mutex_init(&lock, NULL);
}

static size_t limit_within(size_t total) {
    const size_t limit = settings.memory_share ? total / WHOLE_DEVICE * settings.memory_share
                                               : settings.memory_limit;
    return limit < total ? limit : total;
}

/* Returns NULL for what is no device. */
static Budget *budget_of(int device) {
    size_t total = 0;
    if (device < 0 || device >= MOST_DEVICES)
        return NULL;
    if (!budgets[device].limit && bare.cuDeviceTotalMem(&total, device) == CUDA_SUCCESS)
        budgets[device].limit = limit_within(total);
    return budgets[device].limit ? &budgets[device] : NULL;
}

static size_t for_graphs(const Budget *budget) {
    return budget->in_graphs > budget->promised ? budget->in_graphs : budget->promised;
}

static size_t taken_from(const Budget *budget) {
    return budget->held + budget->aside + budget->in_pools + for_graphs(budget);
}

static size_t room_in(const Budget *budget) {
    return taken_from(budget) < budget->limit ? budget->limit - taken_from(budget) : 0;
}

static void close_account(Account *account) {
    budgets[account->device].held -= account->bytes;
    *account = (Account){.generation = account->generation + 1};
}

void close_account_of(CUcontext context) {
    open_ledger();
    for (Account *account = accounts; context && account < accounts + MOST_ACCOUNTS; account++)
        if (account->context == context)
            close_account(account);
    close_ledger();
}

/* A primary context keeps its handle through a reset, which another runtime may have made. */
static void close_ended_accounts(int device) {
    for (Account *account = accounts + MOST_DEVICES; account < accounts + MOST_ACCOUNTS;
         account++) {
        ContextId id = 0;
        if (!account->is_primary || account->device != device)
            continue;
        const Status status = bare.cuCtxGetId(account->context, &id);
        if (status == CUDA_SUCCESS ? id != account->id : lacks_context(status))
            close_account(account);
    }
}

static size_t reserved_by(CUmemoryPool pool) {
    cuuint64_t bytes = 0;
    bare.cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &bytes);
    return bytes;
}

static size_t reserved_after_trimming(CUmemoryPool pool) {
    bare.cuMemPoolTrimTo(pool, 0);
    return reserved_by(pool);
}

/* On a full device, the driver trims pools and graphs too. Returns with the ledger open. */
static void recount(int device, bool trims) {
    Budget *budget = &budgets[device];
    cuuint64_t in_graphs = 0;
    Observed observed;
    open_ledger();
    const size_t spent_before = budget->spent_on_pools;
    const bool has_pools = budget->has_pools;
    const bool has_graphs = budget->has_graphs;
    close_ledger();
    const bool is_unobserved = begin_unobserved(&observed) == CUDA_SUCCESS;
    const size_t in_pools =
        has_pools ? sum_over_pools(device, trims ? reserved_after_trimming : reserved_by) : 0;
    if (has_graphs && trims)
        bare.cuDeviceGraphMemTrim(device);
    if (has_graphs)
        bare.cuDeviceGetGraphMemAttribute(device, CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT,
                                          &in_graphs);
    if (is_unobserved)
        end_unobserved(&observed);
    open_ledger();
    budget->in_pools = in_pools + (budget->spent_on_pools - spent_before);
    budget->in_graphs = in_graphs;
    close_ended_accounts(device);
}

void apply_limit(int device, size_t *available, size_t *total) {
    const Budget *budget = budget_of(device);
    if (budget && total)
        *total = budget->limit;
    if (!budget || !available)
        return;
    recount(device, false);
    *available = room_in(budget) < *available ? room_in(budget) : *available;
    close_ledger();
}

/* Closes the ledger. */
static bool take_room(Budget *budget, size_t bytes) {
    const bool fits = bytes <= room_in(budget);
    budget->aside += fits ? bytes : 0;
    close_ledger();
    return fits;
}

static bool refuse(int device, size_t bytes) {
    counter_add(LIMIT_REFUSALS, 1);
    if (logs(LOG_ERROR))
        log_line("%zu bytes more would pass CUDART_LITE_MEMORY_LIMIT, which is %zu on device %d",
                 bytes, (size_t)budgets[device].limit, device);
    return false;
}

/* Any launch of a graph may have taken more. */
bool set_aside_at_once(int device, size_t bytes) {
    Budget *budget = budget_of(device);
    if (!budget)
        return true;
    open_ledger();
    return take_room(budget, budget->promises > 0 ? SIZE_MAX : bytes);
}

bool set_aside(int device, size_t bytes) {
    if (set_aside_at_once(device, bytes))
        return true;
    for (int trims = 0; trims < 2; trims++) {
        recount(device, trims);
        if (take_room(&budgets[device], bytes))
            return true;
    }
    return refuse(device, bytes);
}

bool may_reuse_pooled(int device, size_t bytes, size_t reusable) {
    recount(device, false);
    const bool fits = taken_from(&budgets[device]) + bytes <= budgets[device].limit + reusable;
    close_ledger();
    return fits || refuse(device, bytes);
}

/* Returns NULL for what is no device, and otherwise with the ledger open. */
static Budget *end_setting_aside(int device, size_t bytes) {
    Budget *budget = budget_of(device);
    if (budget) {
        open_ledger();
        budget->aside -= bytes;
    }
    return budget;
}

void give_up_room(int device, size_t bytes) {
    if (end_setting_aside(device, bytes))
        close_ledger();
}

/* Without a free one, the device's own serves. */
static uint32_t account_of(ContextId id, int device) {
    uint32_t vacant = (uint32_t)device;
    for (uint32_t index = MOST_DEVICES; index < MOST_ACCOUNTS; index++) {
        if (accounts[index].context && accounts[index].id == id)
            return index;
        vacant = vacant < MOST_DEVICES && !accounts[index].context ? index : vacant;
    }
    return vacant;
}

/* Call it with the ledger open, which it closes while it asks the driver. */
static uint32_t account_of_current_context(int device) {
    CUcontext context = NULL;
    ContextId id = 0;
    bare.cuCtxGetId(NULL, &id);
    uint32_t index = account_of(id, device);
    if (index < MOST_DEVICES || accounts[index].context)
        return index;
    close_ledger();
    bare.cuCtxGetCurrent(&context);
    const bool is_primary = context == active_primary_context(device);
    open_ledger();
    close_ended_accounts(device);
    index = account_of(id, device);
    if (index >= MOST_DEVICES && !accounts[index].context)
        accounts[index] = (Account){context, id, 0, device, accounts[index].generation, is_primary};
    return index;
}

/* What a full ledger cannot hold is never given back. */
void spend_on_item(int device, uint64_t handle, size_t bytes) {
    Budget *budget = end_setting_aside(device, 0);
    if (!budget)
        return;
    const uint32_t index = account_of_current_context(device);
    budget->aside -= bytes;
    if (!ledger_hold(&ledger, (Item){ledger_key(BY_HANDLE, handle), bytes, index}))
        budget->held += bytes;
    close_ledger();
}

void spend_on_physical_memory(int device, uint64_t handle, size_t bytes) {
    Budget *budget = end_setting_aside(device, bytes);
    if (!budget)
        return;
    if (!ledger_hold_physical(&ledger, handle, (Item){0, bytes, (uint32_t)device}))
        budget->held += bytes;
    close_ledger();
}

void spend_on_pool(int device, size_t bytes) {
    Budget *budget = end_setting_aside(device, bytes);
    if (!budget)
        return;
    budget->has_pools = true;
    budget->in_pools += bytes;
    budget->spent_on_pools += bytes;
    close_ledger();
}

bool promise_to_graph(int device, size_t need) {
    Budget *budget = budget_of(device);
    if (!budget)
        return true;
    open_ledger();
    const size_t more = need > budget->promised ? need - budget->promised : 0;
    const size_t kept = for_graphs(budget) - budget->promised;
    close_ledger();
    const size_t aside = more > kept ? more - kept : 0;
    if (!set_aside(device, aside))
        return false;
    end_setting_aside(device, aside);
    budget->has_graphs = true;
    budget->promises++;
    budget->promised = need > budget->promised ? need : budget->promised;
    close_ledger();
    return true;
}

/* What the graph had taken stays reserved until a trim. */
void withdraw_promise(int device) {
    Budget *budget = budget_of(device);
    if (!budget)
        return;
    recount(device, false);
    budget->promised = --budget->promises > 0 ? budget->promised : 0;
    close_ledger();
}
