#include "cli/report/rows.h"

#include "cli/report/places.h"
#include "cli/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    CALLS_IN_A_LOOP = 20,
    NOTABLE_NS = 1000000
};

static int by_name(const void *one, const void *other) {
    const Row *first = one;
    const Row *second = other;
    const int order = strcmp(first->place, second->place);
    return order ? order
           : first->call_class != second->call_class
               ? (int)first->call_class - (int)second->call_class
               : strcmp(first->what, second->what);
}

static int largest_first(const void *one, const void *other) {
    const Row *first = one;
    const Row *second = other;
    const uint64_t keys[][2] = {{first->ns, second->ns},
                                {first->amount.bytes, second->amount.bytes},
                                {first->amount.count, second->amount.count}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] > keys[i][1] ? -1 : 1;
    return by_name(one, other);
}

static void add_amount(Amount *sum, Amount more) {
    sum->count += more.count;
    sum->bytes += more.bytes;
}

static void merge_and_rank(Rows *list) {
    size_t kept = 0;
    qsort(list->rows, list->count, sizeof(Row), by_name);
    for (size_t i = 0; i < list->count; i++) {
        const Row row = list->rows[i];
        add_amount(&list->total, row.amount);
        if (kept == 0 || by_name(&list->rows[kept - 1], &row) != 0) {
            list->rows[kept++] = row;
            continue;
        }
        add_amount(&list->rows[kept - 1].amount, row.amount);
        list->rows[kept - 1].ns += row.ns;
        list->rows[kept - 1].queued_ns += row.queued_ns;
        list->rows[kept - 1].may_be_cached |= row.may_be_cached;
    }
    list->count = kept;
    qsort(list->rows, list->count, sizeof(Row), largest_first);
}

/* Where PyTorch has told of its tensors, they stand for the blocks in which they lie. */
static bool is_pytorchs_block(const ProcessRecord *record, const Holder *holder) {
    return holder->resource == DEVICE_MEMORY && device_at(record, holder->device)->has_tensors &&
           is_by_pytorchs_allocator(record, site_at(record, holder->site));
}

static Amount amount_in(Holdings which, const ProcessRecord *record, const Holder *holder) {
    const Site *site = site_at(record, holder->site);
    const bool is_on_device = holder->resource == DEVICE_MEMORY || holder->resource == TENSORS;
    const bool is_block = is_pytorchs_block(record, holder);
    if (which == AT_EXHAUSTION || which == IN_PYTORCHS_CACHE)
        return !is_on_device || holder->device != record->exhaustion.failure.device ||
                       is_block != (which == IN_PYTORCHS_CACHE)
                   ? (Amount){0}
               : holder->saved_for == record->exhaustion.count ? holder->saved
                                                               : holder->held;
    const bool is_programs =
        holder->resource != TENSORS && site->depth > 0 && !is_by_keeper(record, site);
    return !is_block && (which == BY_ANYONE || is_programs == (which == BY_PROGRAM)) ? holder->held
                                                                                     : (Amount){0};
}

Rows list_holdings(const ProcessRecord *record, Holdings which) {
    const size_t count = at_most(record->holder_count, MOST_HOLDERS);
    Rows list = {.rows = new_array(count, sizeof(Row))};
    for (const Holder *holder = record->holders; holder < record->holders + count; holder++) {
        const Site *site = site_at(record, holder->site);
        const Amount amount = amount_in(which, record, holder);
        if (amount.count > 0)
            list.rows[list.count++] = (Row){.place = place_of(record, site),
                                            .what = name_of_resource(holder->resource),
                                            .resource = holder->resource,
                                            .amount = amount,
                                            .may_be_cached = holder->resource == DEVICE_MEMORY &&
                                                             is_by_cache(record, site)};
    }
    merge_and_rank(&list);
    return list;
}

Rows list_blocking_calls(const ProcessRecord *record) {
    const size_t count = at_most(record->site_count, MOST_SITES);
    Rows list = {.rows = new_array(count, sizeof(Row))};
    for (const Site *site = record->sites; site < record->sites + count; site++)
        if (blocks(site->call_class) && site->calls.count > 0)
            list.rows[list.count++] = (Row){.place = place_of(record, site),
                                            .what = text_at(record, site->function),
                                            .call_class = site->call_class,
                                            .amount = site->calls,
                                            .ns = site->ns,
                                            .queued_ns = site->queued_ns};
    merge_and_rank(&list);
    while (list.count > 0 && list.rows[list.count - 1].ns < NOTABLE_NS)
        list.count--;
    return list;
}

bool waits_for_earlier_work(const Row *blocking) {
    return blocking->queued_ns > blocking->ns / 2;
}

const char *waste_in(const Row *blocking) {
    return waits_for_earlier_work(blocking)              ? NULL
           : blocking->call_class == PAGEABLE_ASYNC_COPY ? "pageable_async"
           : blocking->amount.count >= CALLS_IN_A_LOOP   ? "in_loop"
                                                         : NULL;
}
