/* The report and the status for programs. docs/report.md describes the keys. */
#include "cli/quoting.h"
#include "cli/report/record_access.h"
#include "cli/report/writers.h"

#include <inttypes.h>
#include <sys/wait.h>

static void put_number(FILE *file, const char *key, uint64_t value) {
    fprintf(file, ", \"%s\": %" PRIu64, key, value);
}

static void put_if_known(FILE *file, const char *key, int value) {
    if (value == UNKNOWN)
        fprintf(file, ", \"%s\": null", key);
    else
        fprintf(file, ", \"%s\": %d", key, value);
}

static void put_truth(FILE *file, const char *key, bool value) {
    fprintf(file, ", \"%s\": %s", key, truth(value));
}

/* An end of 0 is not known. */
static void put_seconds(FILE *file, const char *key, int64_t start_ns, int64_t end_ns) {
    if (end_ns)
        fprintf(file, ", \"%s\": %.6f", key,
                end_ns > start_ns ? (double)(end_ns - start_ns) / 1e9 : 0);
    else
        put_if_known(file, key, UNKNOWN);
}

static void put_status(FILE *file, int status) {
    put_if_known(file, "exit_status",
                 status != UNKNOWN && WIFEXITED(status) ? WEXITSTATUS(status) : UNKNOWN);
    put_if_known(file, "signal",
                 status != UNKNOWN && WIFSIGNALED(status) ? WTERMSIG(status) : UNKNOWN);
}

/* Leaves the object open. */
static void begin_row(FILE *file, size_t index, const char *place) {
    put_json_string(file, index ? ",\n       {\"place\": " : "\n       {\"place\": ", place);
}

static void put_names(FILE *file, const char *before, List names) {
    fprintf(file, "%s[", before);
    for (size_t i = 0; i < names.count; i++)
        put_json_string(file, i ? ", " : "", *names.items[i] ? names.items[i] : NULL);
    fputc(']', file);
}

static void put_rows(FILE *file, const char *key, Rows list) {
    fprintf(file, ",\n     \"%s\": [", key);
    for (size_t i = 0; i < list.count; i++) {
        const Row *row = &list.rows[i];
        begin_row(file, i, row->place);
        put_json_string(file, row->ns ? ", \"call\": " : ", \"kind\": ", row->what);
        put_number(file, "count", row->amount.count);
        put_number(file, "bytes", row->amount.bytes);
        if (row->ns) {
            fprintf(file, ", \"seconds\": %.6f, \"queued_seconds\": %.6f", (double)row->ns / 1e9,
                    (double)row->queued_ns / 1e9);
            put_json_string(file, ", \"waste\": ", waste_in(row));
        } else {
            put_truth(file, "cached", row->may_be_cached);
        }
        fputc('}', file);
    }
    fputc(']', file);
}

/* Leaves the object open. */
static void begin_failure(FILE *file, const Summary *summary, const Failure *failure) {
    const ProcessRecord *record = summary->record;
    const DeviceUse *device = device_at(record, failure->device);
    put_json_string(file, "{\"error\": ", text_at(record, failure->error));
    put_number(file, "code", failure->code);
    put_json_string(file, ", \"call\": ", call_at(summary, failure->site));
    put_json_string(file, ", \"place\": ", place_at(summary, failure->site));
    put_if_known(file, "device", failure->device);
    put_json_string(file, ", \"device_name\": ", text_at(record, device->name));
    fprintf(file, ", \"compute_capability\": \"%u.%u\"", device->capability / 10,
            device->capability % 10);
}

/* Leaves the object open if there was such a failure, and then returns true. */
static bool begin_finding(FILE *file, const char *key, const Summary *summary,
                          const Failure *failure) {
    fprintf(file, ",\n     \"%s\": %s", key, failure->error ? "" : "null");
    if (failure->error)
        begin_failure(file, summary, failure);
    return failure->error;
}

/* Leaves the object open. */
static void begin_work(FILE *file, size_t index, const Summary *summary, const Work *work) {
    begin_row(file, index, place_at(summary, work->site));
    put_names(file,
              ", \"kernels\": ", work->kind == COPY_WORK ? (List){0} : kernels_of(summary, work));
    put_truth(file, "graph", work->kind == GRAPH_WORK);
    put_if_known(file, "device", work->device);
    put_number(file, "stream", work->stream);
    if (work->kind == COPY_WORK)
        put_number(file, "copy_bytes", work->bytes);
    if (work->kind == KERNEL_WORK)
        fprintf(file, ", \"grid\": [%u, %u, %u], \"block\": [%u, %u, %u], \"shared_bytes\": %u",
                work->grid[0], work->grid[1], work->grid[2], work->block[0], work->block[1],
                work->block[2], work->shared_bytes);
}

static void put_fault(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    if (!begin_finding(file, "fault", summary, &record->fault))
        return;
    put_number(file, "suspect_count", record->suspect_count);
    put_truth(file, "all_launches_followed", !record->lost_launches);
    fputs(", \"suspects\": [", file);
    for (size_t i = 0; i < at_most(record->suspect_count, MOST_SUSPECTS); i++) {
        begin_work(file, i, summary, &record->suspects[i]);
        fputc('}', file);
    }
    fputs("]}", file);
}

static void put_errors(FILE *file, const Summary *summary) {
    fputs(",\n     \"errors\": [", file);
    for (size_t i = 0; i < summary->error_count; i++) {
        const Failure *failure = &summary->errors[i].failure;
        fputs(i ? ",\n       " : "\n       ", file);
        begin_failure(file, summary, failure);
        put_if_known(file, "stream_device", failure->stream_device);
        put_if_known(file, "event_device", failure->event_device);
        put_number(file, "asked_bytes", failure->bytes);
        put_number(file, "count", failure->count);
        put_truth(file, "got_over", summary->errors[i].got_over);
        fputc('}', file);
    }
    fputc(']', file);
}

static void put_failures(FILE *file, const Summary *summary) {
    const Exhaustion *lack = &summary->exhaustion;
    put_fault(file, summary);
    if (begin_finding(file, "out_of_memory", summary, &lack->failure)) {
        put_truth(file, "got_over", summary->got_over_exhaustion);
        put_truth(file, "limited", lack->is_limited);
        put_number(file, "asked_bytes", lack->failure.bytes);
        put_number(file, "free_bytes", lack->free_bytes);
        put_number(file, "total_bytes", lack->total_bytes);
        put_number(file, "cached_bytes", summary->cached_bytes);
        put_number(file, "outside_bytes", summary->outside_bytes);
        put_rows(file, "holders", summary->holders);
        fputc('}', file);
    }
    if (begin_finding(file, "unfit_code", summary, &summary->record->unfit_code)) {
        put_json_string(file, ", \"file\": ", summary->unfit_file);
        put_names(file,
                  ", \"built_for\": ", summary->unfit_file ? summary->fit.built_for : (List){0});
        put_json_string(file, ", \"nvcc_flag\": ", nvcc_flag_for(summary->target));
        fputc('}', file);
    }
    put_errors(file, summary);
}

static void put_standing(FILE *file, const Summary *summary) {
    const Standing *standing = &summary->standing;
    put_truth(file, "differs", summary->differs);
    fputs(",\n     \"waits\": [", file);
    for (size_t i = 0; i < standing->wait_count; i++) {
        const Thread *thread = &standing->waits[i];
        begin_row(file, i, place_at(summary, thread->site));
        put_json_string(file, ", \"call\": ", call_at(summary, thread->site));
        put_number(file, "thread", thread->id);
        put_json_string(file, ", \"thread_name\": ", thread->name);
        put_truth(file, "polls", thread->polled_ns != 0);
        put_seconds(file, "seconds", thread->start_ns, standing->at_ns);
        fputc('}', file);
    }
    fputs("],\n     \"unfinished\": [", file);
    for (size_t i = 0; i < standing->unfinished_count; i++) {
        begin_work(file, i, summary, &standing->unfinished[i]);
        put_seconds(file, "seconds", standing->unfinished[i].queued_ns, standing->at_ns);
        fputc('}', file);
    }
    fputc(']', file);
}

static void put_devices(FILE *file, const Summary *summary) {
    const char *separator = "";
    fputs(",\n     \"devices\": [", file);
    for (int ordinal = 0; ordinal < devices_in(summary->record); ordinal++) {
        const DeviceUse *device = device_at(summary->record, ordinal);
        if (!device->is_started && device->peak_bytes == 0)
            continue;
        fprintf(file, "%s{\"device\": %d", separator, ordinal);
        put_number(file, "peak_bytes", device->peak_bytes);
        put_number(file, "held_bytes", device->bytes);
        put_number(file, "tensor_bytes", device->tensor_bytes);
        put_number(file, "launches", device->launches);
        put_json_string(file, ", \"started_at\": ",
                        device->is_started ? place_at(summary, device->started_at) : NULL);
        fputc('}', file);
        separator = ", ";
    }
    fputc(']', file);
}

static void put_traffic(FILE *file, const ProcessRecord *record) {
    const char *separator = "";
    fputs(",\n     \"peer_copies\": [", file);
    for (int from = 0; from < devices_in(record); from++) {
        for (int to = 0; to < devices_in(record); to++) {
            const Traffic *traffic = &record->traffic[from][to];
            if (traffic->direct.count + traffic->through_host.count == 0)
                continue;
            fprintf(file, "%s\n       {\"from\": %d, \"to\": %d", separator, from, to);
            put_number(file, "count", traffic->direct.count + traffic->through_host.count);
            put_number(file, "direct_bytes", traffic->direct.bytes);
            put_number(file, "host_bytes", traffic->through_host.bytes);
            fprintf(file, ", \"missed_access\": %s}", truth(missed_peer_access(traffic)));
            separator = ",";
        }
    }
    fputc(']', file);
}

static void put_process(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    put_json_string(file, "\n    {\"command\": ", summary->command);
    put_number(file, "pid", (uint64_t)summary->pid);
    put_if_known(file, "rank", record->rank);
    put_json_string(file, ", \"ending\": ",
                    summary->ending == RUNNING ? "running"
                    : record->has_exited       ? "exited"
                                               : "cut_short");
    put_status(file, summary->status);
    put_truth(file, "all_well", summary->severity == ALL_WELL);
    put_truth(file, "complete", !record->lost_detail);
    put_names(file, ", \"unseen\": ", summary->unseen);
    put_number(file, "peak_device_bytes", record->peak_device_bytes);
    put_standing(file, summary);
    put_devices(file, summary);
    put_traffic(file, record);
    put_failures(file, summary);
    put_rows(file, "leaks", summary->leaks);
    put_rows(file, "kept", summary->kept);
    put_rows(file, "blocking", summary->blocking);
    fputs(",\n     \"staging\": {", file);
    for (Counter counter = 0; counter <= MEDIUM_COPIES; counter++)
        fprintf(file, "%s\"%s\": %" PRIu64, counter ? ", " : "", counter_name(counter),
                record->counters[counter]);
    fputs("}}", file);
}

static void put_job(FILE *file, const Findings *findings) {
    const Job *job = findings->job;
    put_seconds(file, "seconds", job->start_ns, job->end_ns);
    put_number(file, "unrecorded_processes", job->collector.unrecorded);
    fputs(",\n  \"processes\": [", file);
    for (size_t i = 0; i < findings->count; i++) {
        fputs(i ? "," : "", file);
        put_process(file, &findings->summaries[i]);
    }
    fputs("]}\n", file);
}

void write_json(FILE *file, const Findings *findings) {
    put_json_string(file, "{\"format_version\": 1, \"version\": \"" VERSION "\", \"program\": ",
                    findings->job->command[0]);
    put_status(file, findings->job->status);
    fputs(",\n  \"others_running\": [", file);
    for (size_t i = 0; i < findings->others_running.count; i++)
        fprintf(file, "%s%s", i ? ", " : "", findings->others_running.items[i]);
    fputc(']', file);
    put_job(file, findings);
}

void write_status_json(FILE *file, const Findings *findings) {
    put_json_string(file, "{\"program\": ", findings->job->command[0]);
    put_number(file, "pid", (uint64_t)findings->job->pid);
    put_job(file, findings);
}
