#include "recorder/holdings.h"

#include "recorder/record.h"
#include "recorder/table.h"

static Table held;

static Holding unpack(const Entry *entry) {
    return (Holding){entry->key, entry->value, (uint32_t)entry->extra,
                     (uint16_t)(entry->extra >> 32), (int16_t)(entry->extra >> 48)};
}

/* `change` wraps around for a release. */
static void count_memory(Holding holding, uint64_t change) {
    if (record->sites[holding.site].resource != DEVICE_MEMORY)
        return;
    record->device_bytes += change;
    if (record->device_bytes > record->peak_device_bytes)
        record->peak_device_bytes = record->device_bytes;
    if (!list_device(holding.device))
        return;
    DeviceMemory *memory = &record->devices[holding.device];
    memory->bytes += change;
    if (memory->bytes > memory->peak_bytes)
        memory->peak_bytes = memory->bytes;
}

static void remove_entry(Entry *entry) {
    const Holding holding = unpack(entry);
    Site *site = &record->sites[holding.site];
    site->held.count--;
    site->held.bytes -= holding.bytes;
    count_memory(holding, -holding.bytes);
    table_remove(&held, entry);
}

void hold(Holding holding) {
    Site *site = &record->sites[holding.site];
    lock_record();
    /* It was released in a way that is not watched. */
    Entry *stale = table_find(&held, holding.handle);
    if (stale)
        remove_entry(stale);
    if (table_add(&held, (Entry){holding.handle, holding.bytes,
                                 (uint64_t)(uint16_t)holding.device << 48 |
                                     (uint64_t)holding.context << 32 | holding.site})) {
        site->held.count++;
        site->held.bytes += holding.bytes;
        count_memory(holding, holding.bytes);
    } else {
        record->lost_detail = true;
    }
    unlock_record();
}

Holding let_go(uint64_t handle) {
    lock_record();
    Entry *entry = table_find(&held, handle);
    const Holding holding = entry ? unpack(entry) : (Holding){0};
    if (entry)
        remove_entry(entry);
    unlock_record();
    return holding;
}

void forget_holdings_of(unsigned context) {
    for (size_t at = 0; at < held.capacity; at++)
        while (held.entries[at].key != 0 && unpack(&held.entries[at]).context == context)
            remove_entry(&held.entries[at]);
}

void snapshot_holders(int device) {
    for (uint32_t index = 0; index < record->site_count; index++)
        record->sites[index].held_at_exhaustion = (Amount){0};
    for (size_t at = 0; at < held.capacity; at++) {
        const Holding holding = unpack(&held.entries[at]);
        Site *site = &record->sites[holding.site];
        if (holding.handle != 0 && site->resource == DEVICE_MEMORY &&
            (holding.device < 0 || holding.device == device)) {
            site->held_at_exhaustion.count++;
            site->held_at_exhaustion.bytes += holding.bytes;
        }
    }
}
