/* The report for people: about a screen, findings first. */
#include "cli/quoting.h"
#include "cli/report/places.h"
#include "cli/report/writers.h"
#include "hooks/fault_hint.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

enum {
    PROCESSES_SHOWN = 6,
    ROWS_SHOWN = 5,
    KEPT_ROWS_SHOWN = 3,
    LONGEST_NAME = 200
};

#define SAY(...) fprintf(file, "%s\n", printable(format(__VA_ARGS__)))

static const char *size_text(uint64_t bytes) {
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1024; unit++)
        value /= 1024;
    return format("%.*f %s", unit == 0 || value >= 100 ? 0 : 1, value, UNITS[unit]);
}

static const char *time_text(uint64_t ns) {
    return ns < 1000000000 ? format("%.1f ms", (double)ns / 1e6)
                           : format("%.2f s", (double)ns / 1e9);
}

static const char *counted(uint64_t count, const char *noun) {
    return format("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *shortened(const char *name) {
    return !*name ? "..."
                  : format("%.*s%s", LONGEST_NAME, name, strlen(name) > LONGEST_NAME ? "..." : "");
}

static const char *failing_call(const Summary *summary, Failure failure) {
    return format("%s at %s",
                  text_at(summary->record, site_at(summary->record, failure.site)->function),
                  place_at(summary, failure.site));
}

static void write_holdings(FILE *file, Rows list, size_t shown) {
    for (const Row *row = list.rows; row < list.rows + list.count && row < list.rows + shown; row++)
        if (row->amount.bytes)
            SAY("    %9s of %s in %s, from %s", size_text(row->amount.bytes), row->what,
                counted(row->amount.count, "block"), row->place);
        else
            SAY("    %9" PRIu64 " %.*s, from %s", row->amount.count,
                (int)strlen(row->what) - (row->amount.count == 1), row->what, row->place);
    if (list.count > shown)
        SAY("    and %s", counted(list.count - shown, "more place"));
}

static void write_suspect(FILE *file, const Summary *summary, const Suspect *suspect) {
    const List kernels = kernels_of(summary, suspect);
    if (suspect->is_graph) {
        SAY("    a graph launched at %s, with these kernels:", place_at(summary, suspect->site));
        for (size_t i = 0; i < kernels.count; i++)
            SAY("      %s", shortened(kernels.items[i]));
        return;
    }
    SAY("    %s",
        *kernels.items[0] ? shortened(kernels.items[0]) : "a kernel that the driver does not name");
    SAY("      grid (%u, %u, %u), block (%u, %u, %u)%s, launched at %s", suspect->grid[0],
        suspect->grid[1], suspect->grid[2], suspect->block[0], suspect->block[1], suspect->block[2],
        suspect->shared_bytes ? format(", %s shared", size_text(suspect->shared_bytes)) : "",
        place_at(summary, suspect->site));
}

static void write_fault(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    const uint32_t count = record->suspect_count;
    SAY("  DEVICE FAULT: %s, %s", text_at(record, record->fault.error),
        count == 0   ? "in work other than the launches that were followed"
        : count == 1 ? "in"
                     : format("in one of %u launches, in different streams or threads:", count));
    for (uint32_t i = 0; i < count && i < MOST_SUSPECTS; i++)
        write_suspect(file, summary, &record->suspects[i]);
    if (record->lost_launches)
        SAY("    Some launches could not be followed, and may be the cause too.");
    SAY("    First returned by %s", failing_call(summary, record->fault));
    if (may_be_stack_overflow(record->fault.code) &&
        record->counters[LEAN_TRIMMED] > record->counters[LEAN_RESTORED])
        SAY("    " LEAN_FAULT_HINT ".");
}

static void write_exhaustion(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    SAY("  OUT OF MEMORY: %s%s", failing_call(summary, record->exhaustion),
        record->asked_bytes ? format(" asked for %s", size_text(record->asked_bytes)) : "");
    if (record->total_bytes == 0) {
        SAY("    There was no context yet. nvidia-smi lists the processes that hold the memory.");
        return;
    }
    SAY("    Device %u had %s free of %s. This process had allocated %s:",
        record->exhaustion.device, size_text(record->free_bytes), size_text(record->total_bytes),
        size_text(summary->holders.total.bytes));
    write_holdings(file, summary->holders, ROWS_SHOWN);
    SAY("    Outside those, %s was in use: by other processes, and by contexts, code and arrays.",
        size_text(summary->untracked_bytes));
}

static void write_unfit_code(FILE *file, const Summary *summary) {
    const Failure failure = summary->record->unfit_code;
    SAY("  KERNELS DO NOT LOAD: %s, from %s", text_at(summary->record, failure.error),
        failing_call(summary, failure));
    SAY("    Device %u is %s, of compute capability %u.%u.", failure.device,
        text_at(summary->record, failure.device_name), failure.capability / 10,
        failure.capability % 10);
    if (summary->unfit_file)
        SAY("    %s %s", summary->unfit_file, explain_misfit(summary->fit, summary->target));
    else
        SAY("    Build that code with nvcc %s", nvcc_flag_for(summary->target));
}

static const char *remark_on(const Row *row) {
    const char *waste = waste_in(row);
    return !waste                                   ? ""
           : row->call_class == PAGEABLE_ASYNC_COPY ? ": pageable memory made it block"
           : row->call_class == FREEING_CALL ? ": each free in this loop waits for the device"
           : row->call_class == WAITING_CALL ? ": a wait in a loop"
                                             : ": a blocking copy in a loop";
}

static void write_blocking(FILE *file, Rows list) {
    if (list.count > 0)
        SAY("  Time in blocking calls:");
    for (const Row *row = list.rows; row < list.rows + list.count && row < list.rows + ROWS_SHOWN;
         row++)
        SAY("    %9s in %" PRIu64 " x %s at %s%s", time_text(row->ns), row->amount.count, row->what,
            row->place, remark_on(row));
}

static void write_staging(FILE *file, const uint64_t *counters) {
    const char *carried =
        counters[RING_BYTES] ? format(" (%s)", size_text(counters[RING_BYTES])) : "";
    if (counters[RING_COPIES] || counters[MEDIUM_COPIES])
        SAY("  Staged copies: %" PRIu64 " large%s and %" PRIu64 " medium.", counters[RING_COPIES],
            carried, counters[MEDIUM_COPIES]);
    for (Counter counter = BYPASS_DISABLED; counter <= BYPASS_SELF_TEST; counter++)
        if (counters[counter] && counter != BYPASS_HOST_RANGE)
            SAY("  %" PRIu64 " large %s %s.", counters[counter],
                counters[counter] == 1 ? "copy" : "copies", counter_meaning(counter));
}

static void write_traffic(FILE *file, const ProcessRecord *record) {
    bool missed = false;
    for (int from = 0; from < devices_in(record); from++) {
        for (int to = 0; to < devices_in(record); to++) {
            const Traffic *traffic = &record->traffic[from][to];
            const uint64_t direct = traffic->direct.bytes;
            const uint64_t indirect = traffic->through_host.bytes;
            if (direct || indirect)
                SAY("  Copied from device %d to %d: %s%s%s%s.", from, to,
                    direct ? format("%s directly", size_text(direct)) : "",
                    direct && indirect ? ", and " : "",
                    indirect ? format("%s through the host", size_text(indirect)) : "",
                    missed_peer_access(traffic) ? ", although peer access was offered" : "");
            missed |= missed_peer_access(traffic);
        }
    }
    if (missed)
        SAY("    Enable it with cudaDeviceEnablePeerAccess, or grant it to the pool or mapping. "
            "cudart-lite doctor --peers shows what that gains.");
}

static void write_peaks(FILE *file, const ProcessRecord *record) {
    SAY("  Peak of allocated device memory: %s.", size_text(record->peak_device_bytes));
    for (int device = 0; devices_in(record) > 1 && device < devices_in(record); device++)
        if (record->devices[device].peak_bytes)
            SAY("    %9s on device %d", size_text(record->devices[device].peak_bytes), device);
}

static void write_process(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    const bool running = strcmp(summary->ending, "running") == 0;
    SAY("Process %d, %s%s:%s", summary->pid, summary->command, running ? ", still running" : "",
        severity_of(summary) ? "" : " no fault, leak or lack of memory.");
    if (record->fault.error)
        write_fault(file, summary);
    if (record->unfit_code.error)
        write_unfit_code(file, summary);
    if (record->exhaustion.error)
        write_exhaustion(file, summary);
    if (summary->leaks.count > 0)
        SAY("  LEAKS: still held at exit");
    write_holdings(file, summary->leaks, ROWS_SHOWN);
    write_blocking(file, summary->blocking);
    write_staging(file, record->counters);
    write_traffic(file, record);
    write_peaks(file, record);
    if (summary->kept.total.bytes > 0 && !severity_of(summary)) {
        SAY("  Held at the end, %s:", record->has_exited
                                          ? "by allocators and libraries that keep memory"
                                          : "which was not a normal exit");
        write_holdings(file, summary->kept, KEPT_ROWS_SHOWN);
    }
    if (record->lost_detail)
        SAY("  The record filled up, so some places and allocations are missing.");
    if (record->event_count > MOST_EVENTS)
        SAY("  The trace was cut after %d of %" PRIu64 " calls.", MOST_EVENTS, record->event_count);
}

void write_text(FILE *file, const Findings *findings) {
    const int status = findings->outcome.status;
    size_t shown = 0;
    fputc('\n', file);
    SAY("cudart-lite report: %s %s after %s", findings->program,
        WIFSIGNALED(status)
            ? format("was ended by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)))
            : format("exited with status %d", WEXITSTATUS(status)),
        time_text((uint64_t)(findings->outcome.end_ns - findings->outcome.start_ns)));
    for (int severity = FAILED; severity >= NO_FINDING; severity--)
        for (size_t i = 0; i < findings->count; i++)
            if ((int)severity_of(&findings->summaries[i]) == severity && shown++ < PROCESSES_SHOWN)
                write_process(file, &findings->summaries[i]);
    if (shown > PROCESSES_SHOWN)
        SAY("And %zu more. --json lists every process.", shown - PROCESSES_SHOWN);
    if (findings->unrecorded)
        SAY("The report of %zu of its processes is lost: a limit on memory, file size or "
            "descriptors "
            "left no room for the record.",
            findings->unrecorded);
    else if (shown == 0)
        SAY("No process was seen to use a device. If one should have, try cudart-lite doctor.");
}
