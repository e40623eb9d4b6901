#include "recorder/mappings.h"

#include "recorder/record.h"
#include "recorder/table.h"

static Table serials;    /* by handle */
static Table references; /* by serial: their number, and the handle */
static Table mappings;   /* by address: the size, and the serial */
static uint64_t last_serial;

void hold_physical_memory(uint64_t handle, Holding holding) {
    const uint64_t serial = ++last_serial;
    holding.key = holding_key(BY_SERIAL, serial);
    if (table_add(&serials, (Entry){.key = fold(0, handle), .value = serial}) &&
        table_add(&references, (Entry){serial, 1, handle}))
        hold(holding);
    else
        record->lost_detail = true;
}

uint64_t serial_of_handle(uint64_t handle) {
    const Entry *entry = table_find(&serials, fold(0, handle));
    return entry ? entry->value : 0;
}

void add_reference(uint64_t serial) {
    Entry *entry = table_find(&references, serial);
    if (entry)
        entry->value++;
}

void drop_reference(uint64_t serial) {
    Entry *entry = table_find(&references, serial);
    if (!entry || --entry->value > 0)
        return;
    Entry *by_handle = table_find(&serials, fold(0, entry->extra));
    if (by_handle && by_handle->value == serial)
        table_remove(&serials, by_handle);
    table_remove(&references, entry);
    let_go(holding_key(BY_SERIAL, serial));
}

/* Imported memory has no serial, but may lie in a range that is unmapped in one call. */
void note_mapped(uint64_t address, uint64_t size, uint64_t serial) {
    if (table_add(&mappings, (Entry){address, size, serial}))
        add_reference(serial);
    else
        record->lost_detail = true;
}

void note_unmapped(uint64_t address, uint64_t size) {
    Entry *entry = NULL;
    for (const uint64_t end = address + size;
         address < end && (entry = table_find(&mappings, address));) {
        const Entry mapping = *entry;
        table_remove(&mappings, entry);
        drop_reference(mapping.extra);
        address += mapping.value;
    }
}
