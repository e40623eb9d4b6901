/* The report for programs. docs/report.md describes the keys. */
#include "cli/quoting.h"
#include "cli/report/places.h"
#include "cli/report/writers.h"

#include <inttypes.h>
#include <sys/wait.h>

static void put_number(FILE *file, const char *key, uint64_t value) {
    fprintf(file, ", \"%s\": %" PRIu64, key, value);
}

static void put_names(FILE *file, const char *before, List names) {
    fprintf(file, "%s[", before);
    for (size_t i = 0; i < names.count; i++)
        put_json_string(file, i ? ", " : "", *names.items[i] ? names.items[i] : NULL);
    fputc(']', file);
}

static void put_rows(FILE *file, const char *key, Rows list) {
    fprintf(file, ",\n     \"%s\": [", key);
    for (const Row *row = list.rows; row < list.rows + list.count; row++) {
        put_json_string(
            file, row > list.rows ? ",\n       {\"place\": " : "\n       {\"place\": ", row->place);
        put_json_string(file, row->ns ? ", \"call\": " : ", \"kind\": ", row->what);
        put_number(file, "count", row->amount.count);
        put_number(file, "bytes", row->amount.bytes);
        if (row->ns) {
            fprintf(file, ", \"seconds\": %.6f", (double)row->ns / 1e9);
            put_json_string(file, ", \"waste\": ", waste_in(row));
        }
        fputc('}', file);
    }
    fputc(']', file);
}

/* Leaves the object open if there was such a failure, and then returns true. */
static bool begin_failure(FILE *file, const char *key, const Summary *summary, Failure failure) {
    const ProcessRecord *record = summary->record;
    fprintf(file, ",\n     \"%s\": %s", key, failure.error ? "{" : "null");
    if (!failure.error)
        return false;
    put_json_string(file, "\"error\": ", text_at(record, failure.error));
    put_number(file, "code", failure.code);
    put_json_string(file, ", \"call\": ", text_at(record, site_at(record, failure.site)->function));
    put_json_string(file, ", \"place\": ", place_at(summary, failure.site));
    put_number(file, "device", failure.device);
    put_json_string(file, ", \"device_name\": ", text_at(record, failure.device_name));
    fprintf(file, ", \"compute_capability\": \"%u.%u\"", failure.capability / 10,
            failure.capability % 10);
    return true;
}

static void put_suspects(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    put_number(file, "suspect_count", record->suspect_count);
    fprintf(file, ", \"all_launches_followed\": %s, \"suspects\": [",
            truth(!record->lost_launches));
    for (uint32_t i = 0; i < record->suspect_count && i < MOST_SUSPECTS; i++) {
        const Suspect *each = &record->suspects[i];
        put_json_string(file, i ? ",\n       {\"place\": " : "\n       {\"place\": ",
                        place_at(summary, each->site));
        put_names(file, ", \"kernels\": ", kernels_of(summary, each));
        fprintf(file, ", \"graph\": %s", truth(each->is_graph));
        if (!each->is_graph)
            fprintf(file, ", \"grid\": [%u, %u, %u], \"block\": [%u, %u, %u], \"shared_bytes\": %u",
                    each->grid[0], each->grid[1], each->grid[2], each->block[0], each->block[1],
                    each->block[2], each->shared_bytes);
        fputc('}', file);
    }
    fputc(']', file);
}

static void put_failures(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    if (begin_failure(file, "fault", summary, record->fault)) {
        put_suspects(file, summary);
        fputc('}', file);
    }
    if (begin_failure(file, "out_of_memory", summary, record->exhaustion)) {
        put_number(file, "asked_bytes", record->asked_bytes);
        put_number(file, "free_bytes", record->free_bytes);
        put_number(file, "total_bytes", record->total_bytes);
        put_number(file, "outside_bytes", summary->untracked_bytes);
        put_rows(file, "holders", summary->holders);
        fputc('}', file);
    }
    if (begin_failure(file, "unfit_code", summary, record->unfit_code)) {
        put_json_string(file, ", \"file\": ", summary->unfit_file);
        put_names(file,
                  ", \"built_for\": ", summary->unfit_file ? summary->fit.built_for : (List){0});
        put_json_string(file, ", \"nvcc_flag\": ", nvcc_flag_for(summary->target));
        fputc('}', file);
    }
}

static void put_devices(FILE *file, const ProcessRecord *record) {
    const char *separator = "";
    fputs(",\n     \"devices\": [", file);
    for (int device = 0; device < devices_in(record); device++) {
        if (record->devices[device].peak_bytes == 0)
            continue;
        fprintf(file, "%s{\"device\": %d", separator, device);
        put_number(file, "peak_bytes", record->devices[device].peak_bytes);
        put_number(file, "held_bytes", record->devices[device].bytes);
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
    fprintf(file, ", \"ending\": \"%s\", \"complete\": %s", summary->ending,
            truth(!record->lost_detail));
    put_number(file, "peak_device_bytes", record->peak_device_bytes);
    put_devices(file, record);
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

void write_json(FILE *file, const Findings *findings) {
    const Outcome *outcome = &findings->outcome;
    const bool killed = WIFSIGNALED(outcome->status);
    put_json_string(file, "{\"format_version\": 1, \"version\": \"" VERSION "\", \"program\": ",
                    findings->program);
    fprintf(file, ",\n  \"exit_status\": %s, \"signal\": %s, \"seconds\": %.6f",
            killed ? "null" : format("%d", WEXITSTATUS(outcome->status)),
            killed ? format("%d", WTERMSIG(outcome->status)) : "null",
            (double)(outcome->end_ns - outcome->start_ns) / 1e9);
    put_number(file, "unrecorded_processes", findings->unrecorded);
    fputs(",\n  \"processes\": [", file);
    for (size_t i = 0; i < findings->count; i++) {
        fputs(i ? "," : "", file);
        put_process(file, &findings->summaries[i]);
    }
    fputs("]}\n", file);
}
