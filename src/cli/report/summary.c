#include "cli/report/summary.h"

#include "cli/report/places.h"
#include "cli/report/symbols.h"

#include <stdlib.h>
#include <string.h>

enum {
    CALLS_IN_A_LOOP = 20,
    NOTABLE_NS = 1000000
};

typedef enum {
    HOLDERS,
    LEAKS,
    KEPT,
    BLOCKING
} Listing;

static const char *name_of_resource(Resource resource) {
    static const char *const NAMES[] = {
        "", "device memory", "managed memory", "pinned memory", "streams", "events"};
    return NAMES[resource < RESOURCE_COUNT ? resource : NO_RESOURCE];
}

static bool has_failed(const ProcessRecord *record) {
    return record->fault.error || record->exhaustion.error || record->unfit_code.error;
}

/* Python does not run every destructor at exit, and a program that failed may not have got to its
   clean-up. */
static bool is_leak(const ProcessRecord *record, const Site *site) {
    return record->has_exited && !record->is_python && !record->caches_frees &&
           !has_failed(record) && site->depth > 0 && !is_by_keeper(record, site);
}

static Amount amount_in(Listing listing, const ProcessRecord *record, const Site *site) {
    const bool blocks = site->call_class >= FREEING_CALL && site->call_class != ASYNC_COPY;
    if (listing == HOLDERS)
        return record->exhaustion.error ? site->held_at_exhaustion : (Amount){0};
    if (listing == BLOCKING)
        return blocks ? site->calls : (Amount){0};
    return site->held.count && is_leak(record, site) == (listing == LEAKS) ? site->held
                                                                           : (Amount){0};
}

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
    }
    list->count = kept;
    qsort(list->rows, list->count, sizeof(Row), largest_first);
}

static Rows list_sites(Listing listing, const ProcessRecord *record) {
    Rows list = {.rows = new_array(record->site_count, sizeof(Row))};
    for (const Site *site = record->sites; site < record->sites + record->site_count; site++) {
        const Amount amount = amount_in(listing, record, site);
        if (amount.count > 0 && listing == BLOCKING)
            list.rows[list.count++] = (Row){place_of(record, site), text_at(record, site->function),
                                            site->call_class, amount, site->ns};
        else if (amount.count > 0)
            list.rows[list.count++] = (Row){
                place_of(record, site), name_of_resource(site->resource), OTHER_CALL, amount, 0};
    }
    merge_and_rank(&list);
    while (listing == BLOCKING && list.count > 0 && list.rows[list.count - 1].ns < NOTABLE_NS)
        list.count--;
    return list;
}

static void find_unfit_file(Summary *summary) {
    const ProcessRecord *record = summary->record;
    const Site *site = site_at(record, record->unfit_code.site);
    summary->target = (Target){(int)record->unfit_code.capability, (int)record->driver_version};
    for (unsigned at = 0; at < site->depth && at < MOST_FRAMES && !summary->unfit_file; at++) {
        const char *path = text_at(record, site->frames[at].file);
        ElfFile file;
        if ((at > 0 && site->frames[at].file == site->frames[at - 1].file) ||
            elf_open(path, &file) != ELF_READ)
            continue;
        summary->fit = fit_of_kernels(&file, summary->target);
        summary->unfit_file = summary->fit.fits ? NULL : path;
    }
}

Summary summarise(const Process *process) {
    const ProcessRecord *record = process->record;
    bound_counts(process->record);
    for (const Site *site = record->sites; site < record->sites + record->site_count; site++)
        if (site->call_class != LAUNCH_CALL && site->call_class != OTHER_CALL)
            want_place(record, site);
    Summary summary = {.record = record,
                       .pid = process->pid,
                       .command = text_at(record, record->command),
                       .ending = record->has_exited    ? "exited"
                                 : process->is_running ? "running"
                                                       : "cut_short",
                       .holders = list_sites(HOLDERS, record),
                       .leaks = list_sites(LEAKS, record),
                       .kept = list_sites(KEPT, record),
                       .blocking = list_sites(BLOCKING, record)};
    const uint64_t used = record->total_bytes - record->free_bytes;
    summary.untracked_bytes =
        used > summary.holders.total.bytes ? used - summary.holders.total.bytes : 0;
    if (record->unfit_code.error)
        find_unfit_file(&summary);
    return summary;
}

Severity severity_of(const Summary *summary) {
    return has_failed(summary->record) ? FAILED : summary->leaks.count > 0 ? LEAKED : NO_FINDING;
}

const char *waste_in(const Row *blocking) {
    return blocking->call_class == PAGEABLE_ASYNC_COPY ? "pageable_async"
           : blocking->amount.count >= CALLS_IN_A_LOOP ? "in_loop"
                                                       : NULL;
}

List kernels_of(const Summary *summary, const Suspect *suspect) {
    const List names = split(text_at(summary->record, suspect->kernels), '\n');
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = demangled(names.items[i]);
    return names;
}

const char *place_at(const Summary *summary, uint32_t site) {
    want_place(summary->record, site_at(summary->record, site));
    return place_of(summary->record, site_at(summary->record, site));
}

int devices_in(const ProcessRecord *record) {
    return record->device_count < MOST_DEVICES ? (int)record->device_count : MOST_DEVICES;
}

bool missed_peer_access(const Traffic *traffic) {
    enum {
        MUCH = 32 << 20
    };
    return traffic->could_be_direct && traffic->through_host.bytes >= MUCH;
}
