/* What a program holds, by the handles through which it will give it back. The memory limit and the
   recorder each keep one, under their own lock. No step walks the items, of which there may be a
   million: each belongs to an account, whose sums the owner keeps. */
#ifndef OBSERVE_LEDGER_H
#define OBSERVE_LEDGER_H

#include "observe/table.h"

/* One number can name a different thing in each. */
typedef enum {
    BY_HANDLE, /* an address, an array, a stream or an event */
    BY_TENSOR,
    BY_SERIAL
} KeySpace;

static inline uint64_t ledger_key(KeySpace space, uint64_t number) {
    return fold(fold(0, space), number);
}

typedef struct {
    uint64_t key; /* 0 stands for no item */
    uint64_t bytes;
    uint32_t account;
} Item;

typedef struct {
    /* `count` is 1 or -1. */
    void (*change)(uint32_t account, int count, uint64_t bytes);
    /* An owner that empties an account, as when its context ends, changes this. Its items lapse. */
    uint32_t (*generation_of)(uint32_t account);
    Table items;
    Table serials;    /* by handle */
    Table references; /* by serial: their number, and the handle */
    Table mappings;   /* by address: the size, and the serial */
    uint64_t last_serial;
} Ledger;

/* Those that return a bool return false if the ledger is full. */
bool ledger_hold(Ledger *ledger, Item item);
Item ledger_find(const Ledger *ledger, uint64_t key);
/* Call before the driver, which may give the handle to another thread as soon as it is free. */
Item ledger_let_go(Ledger *ledger, uint64_t key);

/* Memory from cuMemCreate lives until its handle is released and its last mapping is gone. The
   driver reuses handles, so a serial stands for it, or 0 if it is unknown. */
bool ledger_hold_physical(Ledger *ledger, uint64_t handle, Item item);
uint64_t ledger_serial_of(const Ledger *ledger, uint64_t handle);
void ledger_retain(Ledger *ledger, uint64_t handle);
void ledger_release(Ledger *ledger, uint64_t serial);
bool ledger_map(Ledger *ledger, uint64_t address, uint64_t size, uint64_t handle);
void ledger_unmap(Ledger *ledger, uint64_t address, uint64_t size);

#endif
