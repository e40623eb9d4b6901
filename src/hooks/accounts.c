#include "hooks/accounts.h"

#include "driver/streams.h"
#include "hooks/budget.h"
#include "hooks/made_pools.h"

#include <stdatomic.h>

enum {
    /* The first are the devices' own, for memory that outlives contexts. */
    MOST_ACCOUNTS = MOST_BUDGETS + 192,
    /* Added to an item's account if it is a block that shares a page. Only the page takes room. */
    IN_PAGE = MOST_ACCOUNTS
};

typedef struct {
    CUcontext context; /* NULL in a free one, and in a device's */
    ContextId id;
    ptrdiff_t bytes, spare;
    int device;
    uint32_t generation;
    bool is_primary;
} Account;

static Account accounts[MOST_ACCOUNTS];
static uint32_t end_of_accounts = MOST_BUDGETS;

static int device_of(uint32_t index) {
    index %= IN_PAGE;
    return index < MOST_BUDGETS ? (int)index : accounts[index].device;
}

static void book(uint32_t index, ptrdiff_t bytes, ptrdiff_t spare) {
    accounts[index % IN_PAGE].bytes += bytes;
    accounts[index % IN_PAGE].spare += spare;
    change_holdings(device_of(index), bytes, spare);
}

static void change(uint32_t index, int count, uint64_t bytes) {
    const ptrdiff_t more = count * (ptrdiff_t)bytes;
    book(index, index < IN_PAGE ? more : 0, index < IN_PAGE ? 0 : -more);
}

static uint32_t generation_of(uint32_t index) {
    return accounts[index % IN_PAGE].generation;
}

static Ledger ledger = {.change = change, .generation_of = generation_of};
static Table pages; /* the number of blocks in each, and its account and generation */

Ledger *open_ledger(void) {
    lock_budgets();
    return &ledger;
}

static void close_account(Account *account) {
    change_holdings(account->device, -account->bytes, -account->spare);
    *account = (Account){.generation = account->generation + 1};
}

void close_account_of(CUcontext context) {
    lock_budgets();
    for (Account *account = accounts; context && account < accounts + end_of_accounts; account++)
        if (account->context == context)
            close_account(account);
    unlock_budgets();
}

void close_ended_accounts(int device) {
    for (uint32_t index = MOST_BUDGETS; index < end_of_accounts; index++) {
        Account *account = &accounts[index];
        ContextId id = 0;
        if (!account->is_primary || account->device != device)
            continue;
        const Status status = bare.cuCtxGetId(account->context, &id);
        if (status == CUDA_SUCCESS ? id != account->id : lacks_context(status))
            close_account(account);
    }
}

/* An id is never used again, so the last answer can be kept. */
Owner current_owner(void) {
    static _Atomic uint64_t last = UINT64_MAX;
    const uint64_t known = last;
    Owner owner = {0, UNSEEN_DEVICE};
    if (bare.cuCtxGetId(NULL, &owner.id) != CUDA_SUCCESS)
        return owner;
    if (owner.id == known / MOST_BUDGETS)
        owner.device = (int)(known % MOST_BUDGETS);
    else if (bare.cuCtxGetDevice(&owner.device) == CUDA_SUCCESS && has_budget(owner.device))
        last = owner.id * MOST_BUDGETS + owner.device;
    return owner;
}

/* Without a free one, the device's own serves. */
static uint32_t own_or_free_account(Owner owner) {
    uint32_t vacant = end_of_accounts < MOST_ACCOUNTS ? end_of_accounts : (uint32_t)owner.device;
    for (uint32_t index = MOST_BUDGETS; index < end_of_accounts; index++) {
        if (!accounts[index].context)
            vacant = index;
        else if (accounts[index].id == owner.id)
            return index;
    }
    return vacant;
}

/* It lets go of the lock while it asks the driver. */
static uint32_t account_of(Owner owner) {
    CUcontext context = NULL;
    uint32_t index = own_or_free_account(owner);
    if (index < MOST_BUDGETS || accounts[index].context)
        return index;
    unlock_budgets();
    bare.cuCtxGetCurrent(&context);
    const bool is_primary = context == active_primary_context(owner.device);
    lock_budgets();
    close_ended_accounts(owner.device);
    index = own_or_free_account(owner);
    if (index >= MOST_BUDGETS && !accounts[index].context)
        accounts[index] = (Account){
            context, owner.id, 0, 0, owner.device, accounts[index].generation, is_primary};
    end_of_accounts += index == end_of_accounts;
    return index;
}

static uint64_t key_of_page(uint64_t address) {
    return address | (DEVICE_PAGE - 1);
}

/* Returns NULL also if the page's context has ended. */
static Entry *page_at(uint64_t address) {
    Entry *page = table_find(&pages, key_of_page(address));
    return page && page->extra >> 32 == generation_of((uint32_t)page->extra) ? page : NULL;
}

static void enter_page(uint64_t address, uint32_t index) {
    Entry *page = page_at(address);
    if (page) {
        page->value++;
        return;
    }
    table_add(&pages,
              (Entry){key_of_page(address), 1, (uint64_t)generation_of(index) << 32 | index});
    book(index, DEVICE_PAGE, DEVICE_PAGE);
}

/* Returns the bytes that this frees. */
static size_t leave_page(uint64_t address) {
    Entry *page = page_at(address);
    if (!page || --page->value > 0)
        return 0;
    book((uint32_t)page->extra, -DEVICE_PAGE, -DEVICE_PAGE);
    table_remove(&pages, page);
    return DEVICE_PAGE;
}

/* What a full ledger cannot hold is given back only with its context. */
static void hold(Item item, uint64_t handle) {
    if (!ledger_hold(&ledger, item))
        change(item.account, 1, item.bytes);
    if (item.account >= IN_PAGE)
        enter_page(handle, item.account);
}

void spend_on_item(Owner owner, uint64_t handle, size_t bytes, bool shares_page) {
    if (!has_budget(owner.device) || bytes == 0)
        return;
    lock_budgets();
    const uint32_t index = account_of(owner) + (shares_page ? IN_PAGE : 0);
    hold((Item){ledger_key(BY_HANDLE, handle), bytes, index}, handle);
    settle_room(owner.device, (ptrdiff_t)bytes);
    unlock_budgets();
}

void spend_on_physical_memory(int device, uint64_t handle, size_t bytes) {
    if (!has_budget(device))
        return;
    if (!ledger_hold_physical(open_ledger(), handle, (Item){0, bytes, (uint32_t)device}))
        change(device, 1, bytes);
    settle_room(device, (ptrdiff_t)bytes);
    unlock_budgets();
}

Release begin_release(uint64_t handle) {
    Release release = {ledger_let_go(open_ledger(), ledger_key(BY_HANDLE, handle)), 0, 0};
    if (release.item.key) {
        release.device = device_of(release.item.account);
        release.aside = release.item.account >= IN_PAGE ? leave_page(handle) : release.item.bytes;
        settle_room(release.device, -(ptrdiff_t)release.aside);
    }
    unlock_budgets();
    return release;
}

void end_release(const Release *release, uint64_t handle, CUresult result) {
    if (result != CUDA_SUCCESS && release->item.key) {
        lock_budgets();
        if (device_of(release->item.account) == release->device)
            hold(release->item, handle);
        unlock_budgets();
    }
    give_up_room(release->device, release->aside);
}
