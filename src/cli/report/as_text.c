/* The report for people: about a screen, findings first. */
#include "cli/report/phrases.h"
#include "cli/report/record_access.h"
#include "cli/report/writers.h"

#include <inttypes.h>
#include <sys/wait.h>

enum {
    PROCESSES_SHOWN = 6,
    KEPT_ROWS_SHOWN = 3
};

static const char *remark_on(const Row *row) {
    const char *waste = waste_in(row);
    return waits_for_earlier_work(row)              ? ": mostly for earlier work on the device"
           : !waste                                 ? ""
           : row->call_class == PAGEABLE_ASYNC_COPY ? ": pageable memory made it block"
           : row->call_class == FREEING_CALL ? ": each free in this loop waits for the device"
           : row->call_class == WAITING_CALL ? ": a wait in a loop"
                                             : ": a blocking copy in a loop";
}

static void write_blocking(FILE *file, Rows list) {
    if (list.count > 0)
        say(file, "  Time in blocking calls:");
    for (const Row *row = list.rows; row < list.rows + list.count && row < list.rows + ROWS_SHOWN;
         row++)
        say(file, "    %9s in %" PRIu64 " x %s at %s%s", time_text(row->ns), row->amount.count,
            row->what, row->place, remark_on(row));
}

static void write_staging(FILE *file, const uint64_t *counters) {
    const char *carried =
        counters[RING_BYTES] ? format(" (%s)", size_text(counters[RING_BYTES])) : "";
    if (counters[RING_COPIES] || counters[MEDIUM_COPIES])
        say(file, "  Staged copies: %" PRIu64 " large%s and %" PRIu64 " medium.",
            counters[RING_COPIES], carried, counters[MEDIUM_COPIES]);
    for (Counter counter = BYPASS_DISABLED; counter <= BYPASS_SELF_TEST; counter++)
        if (counters[counter] && counter != BYPASS_HOST_RANGE)
            say(file, "  %" PRIu64 " large %s %s.", counters[counter],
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
                say(file, "  Copied from device %d to %d: %s%s%s%s.", from, to,
                    direct ? format("%s directly", size_text(direct)) : "",
                    direct && indirect ? ", and " : "",
                    indirect ? format("%s through the host", size_text(indirect)) : "",
                    missed_peer_access(traffic) ? ", although peer access was offered" : "");
            missed |= missed_peer_access(traffic);
        }
    }
    if (missed)
        say(file,
            "    Enable it with cudaDeviceEnablePeerAccess, or grant it to the pool or mapping. "
            "cudart-lite doctor --peers shows what that gains.");
}

static void write_peaks(FILE *file, const ProcessRecord *record) {
    say(file, "  Peak of allocated device memory: %s.", size_text(record->peak_device_bytes));
    for (int device = 0; devices_in(record) > 1 && device < devices_in(record); device++)
        if (record->devices[device].peak_bytes)
            say(file, "    %9s on device %d", size_text(record->devices[device].peak_bytes),
                device);
}

static bool is_idle(const DeviceUse *device) {
    return device->is_started && device->launches == 0 && device->peak_bytes == 0;
}

/* A thread that never chose a device starts device 0. */
static void write_idle_devices(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    int started = 0;
    int shown = 0;
    for (int device = 0; device < devices_in(record); device++)
        started += record->devices[device].is_started;
    for (int device = 0; started > 1 && device < devices_in(record); device++)
        if (is_idle(&record->devices[device]) && shown++ < ROWS_SHOWN)
            say(file,
                "  Device %d got a context, which takes memory, but no kernel or allocation: at %s",
                device, place_at(summary, record->devices[device].started_at));
}

static void write_kept(FILE *file, const Summary *summary) {
    if (summary->kept.total.bytes == 0 || summary->severity == FAILED)
        return;
    say(file, "  Held at the end%s:",
        summary->ending == ENDED_WELL ? ", by allocators and libraries that keep memory" : "");
    write_holdings(file, summary->kept, KEPT_ROWS_SHOWN);
}

static void write_process(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    const bool is_cut_off = summary->ending != ENDED_WELL && !record->has_exited;
    write_heading(file, summary);
    write_failures(file, summary);
    if (summary->severity == UNSUCCESSFUL && summary->unseen.count == 0 &&
        (WIFEXITED(summary->status) || WTERMSIG(summary->status) == SIGABRT))
        say(file,
            "  No failing call explains that. Errors that a framework or NVIDIA's runtime finds "
            "by itself are not seen.");
    if (summary->severity == WAITING || is_cut_off || summary->differs)
        write_standing(file, summary);
    if (summary->leaks.count > 0)
        say(file, "  LEAKS: still held at exit");
    write_holdings(file, summary->leaks, ROWS_SHOWN);
    write_unseen(file, summary);
    write_failures_got_over(file, summary);
    write_blocking(file, summary->blocking);
    write_staging(file, record->counters);
    write_traffic(file, record);
    write_idle_devices(file, summary);
    write_peaks(file, record);
    write_kept(file, summary);
    if (record->event_count > MOST_EVENTS)
        say(file, "  The trace was cut after %d of %" PRIu64 " calls.", MOST_EVENTS,
            record->event_count);
}

void write_text(FILE *file, const Findings *findings) {
    const Job *job = findings->job;
    const Summary **order = in_order_of_interest(findings);
    fputc('\n', file);
    say(file, "cudart-lite report: %s %s after %s", job->command[0], end_text(job->status),
        time_text((uint64_t)(job->end_ns - job->start_ns)));
    write_who_differs(file, findings);
    for (size_t i = 0; i < at_most(findings->count, PROCESSES_SHOWN); i++)
        write_process(file, order[i]);
    if (findings->count > PROCESSES_SHOWN)
        say(file, "And %zu more. --json lists every process.", findings->count - PROCESSES_SHOWN);
    write_unrecorded(file, findings);
    if (findings->others_running.count > 0)
        say(file, "Still running in the background, and not reported from here on: process %s.",
            some_of(&findings->others_running));
    else if (findings->count == 0 && !job->collector.unrecorded)
        say(file,
            "No process was seen to use a device. If one should have, try cudart-lite doctor.");
}
