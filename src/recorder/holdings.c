#include "recorder/holdings.h"

#include "recorder/contexts.h"
#include "recorder/record.h"

#include <string.h>

static Table holders;

/* Indices count from 1 in these lists. */
static struct {
    uint32_t generation, first_holder;
} contexts[MOST_CONTEXTS + 1];
static struct {
    uint32_t context, next;
} links[MOST_HOLDERS];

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
static uint32_t holder_for(const Origin *origin) {
    const uint64_t key = fold(fold(fold(0, origin->site), origin->resource),
                              (uint64_t)origin->context << 32 | (uint32_t)origin->device);
    const Entry *known = table_find(&holders, key);
    const uint32_t index = record->holder_count;
    if (known)
        return (uint32_t)known->value;
    if (index == MOST_HOLDERS || !table_add(&holders, (Entry){.key = key, .value = index}))
        return MOST_HOLDERS;
    record->holders[index] = (Holder){
        .site = origin->site, .device = (int16_t)origin->device, .resource = origin->resource};
    links[index].context = origin->context;
    links[index].next = contexts[origin->context].first_holder;
    contexts[origin->context].first_holder = ++record->holder_count;
    return index;
}

static void change_by_item(uint32_t index, int count, uint64_t bytes) {
    change(&record->holders[index], (Amount){(uint64_t)count, count * bytes});
}

static uint32_t generation_of(uint32_t index) {
    return contexts[links[index].context].generation;
}

Ledger holdings = {.change = change_by_item, .generation_of = generation_of};

void hold(KeySpace space, uint64_t handle, uint64_t bytes, Origin origin) {
    const Item item = {ledger_key(space, handle), bytes, holder_for(&origin)};
    record->lost_detail |= item.account == MOST_HOLDERS ||
                           !(space == BY_SERIAL ? ledger_hold_physical(&holdings, handle, item)
                                                : ledger_hold(&holdings, item));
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
