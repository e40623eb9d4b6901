#include "cli/report/summary.h"

#include "cli/report/places.h"
#include "cli/report/symbols.h"

#include <stdlib.h>

enum {
    /* A process that does this much after a failure was not ended by it. */
    WORK_THAT_SHOWS_RECOVERY = 1000
};

static uint64_t work_after(const ProcessRecord *record, const Failure *failure) {
    return record->work_done - failure->work_done;
}

static void find_holders(Summary *summary, bool has_failed) {
    const ProcessRecord *record = summary->record;
    const Exhaustion *lack = &summary->exhaustion;
    const uint64_t work = work_after(record, &lack->failure);
    const uint64_t used = lack->total_bytes - lack->free_bytes;
    const uint64_t in_cache = list_holdings(record, IN_PYTORCHS_CACHE).total.bytes;
    uint64_t tensors = 0;
    summary->got_over_exhaustion = work >= (has_failed ? WORK_THAT_SHOWS_RECOVERY : 1);
    summary->holders = list_holdings(record, AT_EXHAUSTION);
    for (size_t i = 0; i < summary->holders.count; i++)
        if (summary->holders.rows[i].resource == TENSORS)
            tensors += summary->holders.rows[i].amount.bytes;
    summary->cached_bytes = in_cache > tensors ? in_cache - tensors : 0;
    summary->allocated_bytes = summary->holders.total.bytes + summary->cached_bytes;
    summary->outside_bytes = used > summary->allocated_bytes ? used - summary->allocated_bytes : 0;
}

static int latest_first(const void *one, const void *other) {
    const uint64_t first = ((const Error *)one)->failure.number;
    const uint64_t second = ((const Error *)other)->failure.number;
    return (first < second) - (first > second);
}

/* NVIDIA's libraries try calls that may fail, which the program never hears of. */
static void list_errors(Summary *summary, bool has_failed) {
    const ProcessRecord *record = summary->record;
    for (size_t i = 0; i < MOST_ERRORS; i++) {
        const Failure failure = record->errors[i];
        const bool got_over =
            !has_failed || work_after(record, &failure) >= WORK_THAT_SHOWS_RECOVERY;
        if (failure.count > 0 &&
            !(got_over && is_by_nvidias_library(record, site_at(record, failure.site))))
            summary->errors[summary->error_count++] = (Error){failure, got_over};
    }
    qsort(summary->errors, summary->error_count, sizeof(Error), latest_first);
}

static void find_unfit_file(Summary *summary) {
    const ProcessRecord *record = summary->record;
    const Site *site = site_at(record, record->unfit_code.site);
    summary->target = (Target){(int)device_at(record, record->unfit_code.device)->capability,
                               (int)record->driver_version};
    for (unsigned at = 0; at < site->depth && at < MOST_FRAMES && !summary->unfit_file; at++) {
        const char *path = text_at(record, site->frames[at].file);
        ElfFile file;
        if ((at > 0 && site->frames[at].file == site->frames[at - 1].file) ||
            has_changed(path, site->frames[at].digest) || elf_open(path, &file) != ELF_READ)
            continue;
        summary->fit = fit_of_kernels(&file, summary->target);
        summary->unfit_file = summary->fit.fits ? NULL : path;
    }
}

static bool has_unfinished_launch(const Standing *standing) {
    for (size_t i = 0; i < standing->unfinished_count; i++)
        if (standing->unfinished[i].kind != COPY_WORK)
            return true;
    return false;
}

static List list_unseen(const Summary *summary) {
    const ProcessRecord *record = summary->record;
    List unseen = {0};
    if (record->hook_library)
        append(&unseen, format("%s takes calls before the recorder. Those that it refuses, or "
                               "passes straight to the driver, were not seen.",
                               text_at(record, record->hook_library)));
    if (record->lost_detail)
        append(&unseen, "The record filled up, so some places and allocations are missing.");
    if (record->lost_launches && summary->ending != ENDED_WELL)
        append(&unseen, "Some launches and copies could not be followed.");
    if (summary->ending == ENDED_WELL && has_unfinished_launch(&summary->standing))
        append(&unseen, "It did not wait for its last kernels, so a fault in them went unseen.");
    return unseen;
}

static bool has_failure(const Summary *summary) {
    return summary->record->fault.error || summary->record->unfit_code.error ||
           (summary->exhaustion.failure.error && !summary->got_over_exhaustion) ||
           (summary->error_count > 0 && !summary->errors[0].got_over);
}

static Severity severity_of(const Summary *summary) {
    if (has_failure(summary))
        return FAILED;
    if (summary->ending != ENDED_WELL && summary->standing.wait_count > 0)
        return WAITING;
    if (summary->ending == ENDED_BADLY)
        return UNSUCCESSFUL;
    if (summary->leaks.count > 0)
        return LEAKED;
    return summary->ending == ENDED_WELL && summary->unseen.count == 0 &&
                   summary->error_count == 0 && !summary->exhaustion.failure.error
               ? ALL_WELL
               : NO_FINDING;
}

/* Python does not run every destructor at exit, and a program that failed may not have got to its
   clean-up. A hook library may have freed memory unseen. */
static bool can_leak(const Summary *summary) {
    const ProcessRecord *record = summary->record;
    return summary->ending == ENDED_WELL && record->has_exited && !record->is_python &&
           !record->caches_frees && !record->hook_library && !has_failure(summary);
}

Summary summarise(const Process *process, bool job_succeeded) {
    const ProcessRecord *record = process->record;
    Summary summary = {.record = record,
                       .pid = process->pid,
                       .status = process->is_running ? UNKNOWN : process->status,
                       .command = text_at(record, record->command),
                       .ending = process->is_running          ? RUNNING
                                 : process->status == UNKNOWN ? ENDED_UNSEEN
                                 : process->status == 0       ? ENDED_WELL
                                                              : ENDED_BADLY,
                       .standing = standing_of(process),
                       .exhaustion = record->exhaustion,
                       .blocking = list_blocking_calls(record)};
    const bool has_failed =
        summary.ending == ENDED_BADLY || (summary.ending == ENDED_UNSEEN && !job_succeeded);
    if (summary.exhaustion.failure.error)
        find_holders(&summary, has_failed);
    if (record->unfit_code.error)
        find_unfit_file(&summary);
    list_errors(&summary, has_failed);
    if (can_leak(&summary))
        summary.leaks = list_holdings(record, BY_PROGRAM);
    summary.kept = list_holdings(record, can_leak(&summary) ? BY_LIBRARIES : BY_ANYONE);
    summary.unseen = list_unseen(&summary);
    summary.severity = severity_of(&summary);
    return summary;
}

List kernels_of(const Summary *summary, const Work *work) {
    const List names = split(text_at(summary->record, work->kernels), '\n');
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = demangled(names.items[i]);
    return names;
}

const char *call_at(const Summary *summary, uint32_t site) {
    return text_at(summary->record, site_at(summary->record, site)->function);
}

const char *place_at(const Summary *summary, uint32_t site) {
    return place_of(summary->record, site_at(summary->record, site));
}

bool missed_peer_access(const Traffic *traffic) {
    enum {
        MUCH = 32 << 20
    };
    return traffic->could_be_direct && traffic->through_host.bytes >= MUCH;
}
