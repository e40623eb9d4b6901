#include "observe/ledger.h"

static Item unpack(const Ledger *ledger, const Entry *entry) {
    return entry && entry->extra >> 32 == ledger->generation_of((uint32_t)entry->extra)
               ? (Item){entry->key, entry->value, (uint32_t)entry->extra}
               : (Item){0};
}

Item ledger_find(const Ledger *ledger, uint64_t key) {
    return unpack(ledger, table_find(&ledger->items, key));
}

Item ledger_let_go(Ledger *ledger, uint64_t key) {
    Entry *entry = table_find(&ledger->items, key);
    const Item item = unpack(ledger, entry);
    if (item.key)
        ledger->change(item.account, -1, item.bytes);
    if (entry)
        table_remove(&ledger->items, entry);
    return item;
}

bool ledger_hold(Ledger *ledger, Item item) {
    const uint64_t generation = ledger->generation_of(item.account);
    /* It may have been released in a way that was not seen. */
    ledger_let_go(ledger, item.key);
    if (!table_add(&ledger->items, (Entry){item.key, item.bytes, generation << 32 | item.account}))
        return false;
    ledger->change(item.account, 1, item.bytes);
    return true;
}

bool ledger_hold_physical(Ledger *ledger, uint64_t handle, Item item) {
    const uint64_t serial = ++ledger->last_serial;
    item.key = ledger_key(BY_SERIAL, serial);
    return table_add(&ledger->serials, (Entry){.key = fold(0, handle), .value = serial}) &&
           table_add(&ledger->references, (Entry){serial, 1, handle}) && ledger_hold(ledger, item);
}

uint64_t ledger_serial_of(const Ledger *ledger, uint64_t handle) {
    const Entry *entry = table_find(&ledger->serials, fold(0, handle));
    return entry ? entry->value : 0;
}

void ledger_retain(Ledger *ledger, uint64_t handle) {
    Entry *entry = table_find(&ledger->references, ledger_serial_of(ledger, handle));
    if (entry)
        entry->value++;
}

void ledger_release(Ledger *ledger, uint64_t serial) {
    Entry *entry = table_find(&ledger->references, serial);
    if (!entry || --entry->value > 0)
        return;
    Entry *by_handle = table_find(&ledger->serials, fold(0, entry->extra));
    if (by_handle && by_handle->value == serial)
        table_remove(&ledger->serials, by_handle);
    table_remove(&ledger->references, entry);
    ledger_let_go(ledger, ledger_key(BY_SERIAL, serial));
}

/* Imported memory has no serial, but may lie in a range that is unmapped in one call. */
bool ledger_map(Ledger *ledger, uint64_t address, uint64_t size, uint64_t handle) {
    ledger_retain(ledger, handle);
    return table_add(&ledger->mappings, (Entry){address, size, ledger_serial_of(ledger, handle)});
}

void ledger_unmap(Ledger *ledger, uint64_t address, uint64_t size) {
    Entry *entry = NULL;
    for (const uint64_t end = address + size;
         address < end && (entry = table_find(&ledger->mappings, address));) {
        const Entry mapping = *entry;
        table_remove(&ledger->mappings, entry);
        ledger_release(ledger, mapping.extra);
        address += mapping.value;
    }
}
