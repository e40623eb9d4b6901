/* No step walks the holdings, of which there may be a million. Each points to a holder, which keeps
   the sums. When a context ends its holders are emptied, and its holdings lapse by their
   generation. */
#include "recorder/holdings.h"

#include "recorder/contexts.h"
#include "recorder/record.h"
#include "recorder/table.h"

#include <string.h>

static Table held, holders;

/* Indices count from 1 in these lists. */
static struct {
    uint32_t generation, first_holder;
} contexts[MOST_CONTEXTS + 1];
static struct {
    uint32_t context, next;
} links[MOST_HOLDERS];

uint64_t holding_key(KeySpace space, uint64_t number) {
    return fold(fold(0, space), number);
}

/* A release is a change that wraps around. */
static void change(Holder *holder, Amount by) {
    DeviceUse *device = list_device(holder->device);
    if (holder->saved_for != record->exhaustion.count) {
        holder->saved = holder->held;
        holder->saved_for = record->exhaustion.count;
    }
    holder->held.count += by.count;
    holder->held.bytes += by.bytes;
    if (device && holder->resource == TENSORS) {
        device->tensor_bytes += by.bytes;
        device->has_tensors = true;
    }
    if (holder->resource != DEVICE_MEMORY)
        return;
    record->device_bytes += by.bytes;
    if (record->device_bytes > record->peak_device_bytes)
        record->peak_device_bytes = record->device_bytes;
    if (device)
        device->bytes += by.bytes;
    if (device && device->bytes > device->peak_bytes)
        device->peak_bytes = device->bytes;
}

/* Returns MOST_HOLDERS if there is no room. */
static uint32_t holder_for(const Holding *holding) {
    const uint64_t key = fold(fold(fold(0, holding->site), holding->resource),
                              (uint64_t)holding->context << 32 | (uint32_t)holding->device);
    const Entry *known = table_find(&holders, key);
    const uint32_t index = record->holder_count;
    if (known)
        return (uint32_t)known->value;
    if (index == MOST_HOLDERS || !table_add(&holders, (Entry){.key = key, .value = index}))
        return MOST_HOLDERS;
    record->holders[index] = (Holder){
        .site = holding->site, .device = (int16_t)holding->device, .resource = holding->resource};
    links[index].context = holding->context;
    links[index].next = contexts[holding->context].first_holder;
    contexts[holding->context].first_holder = ++record->holder_count;
    return index;
}

static Holding unpack(const Entry *entry) {
    const uint32_t index = entry ? (uint32_t)entry->extra : 0;
    const Holder *holder = &record->holders[index];
    const unsigned context = links[index].context;
    if (!entry || entry->extra >> 32 != contexts[context].generation)
        return (Holding){0};
    return (Holding){entry->key,       entry->value, holder->site,
                     holder->resource, context,      holder->device};
}

Holding find_holding(uint64_t key) {
    return unpack(table_find(&held, key));
}

Holding let_go(uint64_t key) {
    Entry *entry = table_find(&held, key);
    const Holding holding = unpack(entry);
    if (holding.key)
        change(&record->holders[(uint32_t)entry->extra], (Amount){UINT64_MAX, -holding.bytes});
    if (entry)
        table_remove(&held, entry);
    return holding;
}

void hold(Holding holding) {
    const uint32_t index = holder_for(&holding);
    const uint64_t generation = contexts[holding.context].generation;
    /* It may have been released in a way that is not watched. */
    let_go(holding.key);
    if (index != MOST_HOLDERS &&
        table_add(&held, (Entry){holding.key, holding.bytes, generation << 32 | index}))
        change(&record->holders[index], (Amount){1, holding.bytes});
    else
        record->lost_detail = true;
}

void forget_holdings_of(unsigned context) {
    for (uint32_t at = contexts[context].first_holder; at != 0; at = links[at - 1].next) {
        Holder *holder = &record->holders[at - 1];
        change(holder, (Amount){-holder->held.count, -holder->held.bytes});
    }
    contexts[context].generation++;
}

void forget_every_holding(void) {
    memset(contexts, 0, sizeof contexts);
}
