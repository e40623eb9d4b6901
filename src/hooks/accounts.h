/* CUDART_LITE_MEMORY_LIMIT: the memory that handles stand for, by the context whose end frees it.
 */
#ifndef HOOKS_ACCOUNTS_H
#define HOOKS_ACCOUNTS_H

#include "driver/driver.h"
#include "observe/ledger.h"

typedef struct {
    ContextId id;
    int device;
} Owner;

/* The current context. */
Owner current_owner(void);

/* Each ends what was set aside. `shares_page` is for a block at this address. */
void spend_on_item(Owner owner, uint64_t handle, size_t bytes, bool shares_page);
void spend_on_physical_memory(int device, uint64_t handle, size_t bytes);

/* An item leaves the ledger before the driver frees it, since another thread may then get its
   handle. Its room stays set aside until the driver has returned. */
typedef struct {
    Item item;
    int device;
    size_t aside;
} Release;

Release begin_release(uint64_t handle);
void end_release(const Release *release, uint64_t handle, CUresult result);

/* Locks the budgets. */
Ledger *open_ledger(void);
void close_account_of(CUcontext context);
/* A primary context keeps its handle through a reset, which another runtime may have made. This
   needs the lock. */
void close_ended_accounts(int device);

#endif
