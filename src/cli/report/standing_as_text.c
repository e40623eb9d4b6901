/* Where processes stand, for people: the status, and that part of a report. */
#include "cli/report/phrases.h"
#include "cli/report/record_access.h"
#include "cli/report/writers.h"

#include <inttypes.h>

enum {
    THREADS_SHOWN = 8,
    STREAMS_SHOWN = 8,
    ENDED_PROCESSES_SHOWN = 8
};

static const char *age_text(const Standing *standing, int64_t since_ns) {
    return time_text(standing->at_ns > since_ns ? (uint64_t)(standing->at_ns - since_ns) : 0);
}

static void write_waits(FILE *file, const Summary *summary) {
    const Standing *standing = &summary->standing;
    const bool runs = summary->ending == RUNNING;
    for (size_t i = 0; i < at_most(standing->wait_count, THREADS_SHOWN); i++) {
        const Thread *thread = &standing->waits[i];
        say(file, "  %s %u%s %s %s%s in %s", runs ? "Thread" : "ENDED IN A CALL: thread",
            thread->id,
            strncmp(thread->name, summary->command, sizeof thread->name - 1) == 0
                ? ""
                : format(" (%s)", thread->name),
            runs ? "has" : "had", thread->polled_ns ? "polled" : "waited",
            standing->at_ns ? format(" %s", age_text(standing, thread->start_ns)) : "",
            call_text(summary, thread->site));
    }
    if (standing->wait_count > THREADS_SHOWN)
        say(file, "  And %s.", counted(standing->wait_count - THREADS_SHOWN, "more thread"));
    if (standing->wait_count > 0 || !standing->last_call.id)
        return;
    say(file, "  No thread %s in a CUDA call. The last was %s%s", runs ? "is" : "was",
        call_text(summary, standing->last_call.site),
        standing->at_ns ? format(", %s %s", age_text(standing, standing->last_call.start_ns),
                                 runs ? "ago" : "before the end")
                        : "");
}

void write_standing(FILE *file, const Summary *summary) {
    const Standing *standing = &summary->standing;
    write_waits(file, summary);
    for (size_t i = 0; i < at_most(standing->unfinished_count, STREAMS_SHOWN); i++) {
        const Work *work = &standing->unfinished[i];
        if (i > 0 && work->stream == work[-1].stream)
            say(file, "  or else:");
        else
            say(file, "  Oldest unfinished work in %s of device %d%s:",
                work->in_default_stream ? "the default stream"
                                        : format("stream %" PRIu64, work->stream),
                work->device,
                standing->at_ns ? format(", queued for %s", age_text(standing, work->queued_ns))
                                : "");
        write_work(file, summary, work);
    }
    if (standing->unfinished_count > STREAMS_SHOWN)
        say(file, "  And %zu more. --json lists all.", standing->unfinished_count - STREAMS_SHOWN);
}

void write_who_differs(FILE *file, const Findings *findings) {
    List names = {0};
    for (const Summary *each = findings->summaries; each < findings->summaries + findings->count;
         each++)
        if (each->differs)
            append(&names, each->record->rank == UNKNOWN ? format("process %d", each->pid)
                                                         : format("rank %d", each->record->rank));
    if (names.count > 0)
        say(file, "DIFFERENT: %s. The other %zu are all at one place.", some_of(&names),
            findings->alike);
}

static void write_memory(FILE *file, const ProcessRecord *record) {
    for (int ordinal = 0; ordinal < devices_in(record); ordinal++) {
        const DeviceUse *device = &record->devices[ordinal];
        if (device->is_started || device->bytes)
            say(file, "  Allocated on device %d: %s%s, at most %s.", ordinal,
                size_text(device->bytes),
                device->has_tensors ? format(" (%s in tensors)", size_text(device->tensor_bytes))
                                    : "",
                size_text(device->peak_bytes));
    }
}

void write_status_text(FILE *file, const Findings *findings, int64_t stuck_ns) {
    const Job *job = findings->job;
    const Summary **order = in_order_of_interest(findings);
    size_t ended = 0;
    if (stuck_ns)
        say(file, "cudart-lite: a call has waited for %s. The job goes on.",
            time_text((uint64_t)stuck_ns));
    say(file, "cudart-lite status: %s, process %d, has run for %s", job->command[0], job->pid,
        time_text((uint64_t)(job->end_ns - job->start_ns)));
    write_who_differs(file, findings);
    for (size_t i = 0; i < findings->count; i++) {
        const Summary *summary = order[i];
        if (summary->ending != RUNNING && ended++ >= ENDED_PROCESSES_SHOWN)
            continue;
        write_heading(file, summary);
        write_failures(file, summary);
        if (summary->ending != ENDED_WELL)
            write_standing(file, summary);
        if (summary->ending == RUNNING)
            write_memory(file, summary->record);
        write_failures_got_over(file, summary);
        write_unseen(file, summary);
    }
    if (ended > ENDED_PROCESSES_SHOWN)
        say(file, "And %zu more that have ended.", ended - ENDED_PROCESSES_SHOWN);
    write_unrecorded(file, findings);
    if (findings->count == 0 && !job->collector.unrecorded)
        say(file, "None of its running processes has been seen to use a device.");
}
