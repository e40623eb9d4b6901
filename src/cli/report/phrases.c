#include "cli/report/phrases.h"

#include "cli/quoting.h"
#include "cli/report/record_access.h"

#include <inttypes.h>
#include <stdarg.h>
#include <sys/wait.h>

enum {
    LONGEST_NAME = 200,
    LONGEST_LINE = 8192
};

void say(FILE *file, const char *pattern, ...) {
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(line, sizeof line, pattern, arguments);
    va_end(arguments);
    fprintf(file, "%s\n", printable(line));
}

const char *size_text(uint64_t bytes) {
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1024; unit++)
        value /= 1024;
    return format("%.*f %s", unit == 0 || value >= 100 ? 0 : 1, value, UNITS[unit]);
}

const char *time_text(uint64_t ns) {
    return ns < 1000000000 ? format("%.1f ms", (double)ns / 1e6)
                           : format("%.2f s", (double)ns / 1e9);
}

const char *counted(uint64_t count, const char *noun) {
    return format("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *end_text(int status) {
    return WIFSIGNALED(status) ? format("was ended by signal %d (%s)", WTERMSIG(status),
                                        strsignal(WTERMSIG(status)))
                               : format("exited with status %d", WEXITSTATUS(status));
}

const char *call_text(const Summary *summary, uint32_t site) {
    return format("%s at %s", call_at(summary, site), place_at(summary, site));
}

void write_holdings(FILE *file, Rows list, size_t shown) {
    for (const Row *row = list.rows; row < list.rows + at_most(list.count, shown); row++)
        if (row->resource == TENSORS)
            say(file, "    %9s in %s, from %s", size_text(row->amount.bytes),
                counted(row->amount.count, "tensor"), row->place);
        else if (row->amount.bytes)
            say(file, "    %9s of %s in %s, from %s", size_text(row->amount.bytes), row->what,
                counted(row->amount.count, row->may_be_cached ? "cached block" : "block"),
                row->place);
        else
            say(file, "    %9" PRIu64 " %.*s, from %s", row->amount.count,
                (int)strlen(row->what) - (row->amount.count == 1), row->what, row->place);
    if (list.count > shown)
        say(file, "    and %s", counted(list.count - shown, "more place"));
}

static const char *shortened(const char *name) {
    return !*name ? "..."
                  : format("%.*s%s", LONGEST_NAME, name, strlen(name) > LONGEST_NAME ? "..." : "");
}

void write_work(FILE *file, const Summary *summary, const Work *work) {
    const List kernels = kernels_of(summary, work);
    if (work->kind == COPY_WORK) {
        say(file, "    a copy of %s, by %s", size_text(work->bytes),
            call_text(summary, work->site));
        return;
    }
    if (work->kind == GRAPH_WORK) {
        say(file, "    a graph launched at %s, with these kernels:", place_at(summary, work->site));
        for (size_t i = 0; i < kernels.count; i++)
            say(file, "      %s", shortened(kernels.items[i]));
        return;
    }
    say(file, "    %s",
        *kernels.items[0] ? shortened(kernels.items[0]) : "a kernel that the driver does not name");
    say(file, "      grid (%u, %u, %u), block (%u, %u, %u)%s, launched at %s", work->grid[0],
        work->grid[1], work->grid[2], work->block[0], work->block[1], work->block[2],
        work->shared_bytes ? format(", %s shared", size_text(work->shared_bytes)) : "",
        place_at(summary, work->site));
}

static const char *devices_text(const ProcessRecord *record) {
    const char *text = "";
    int count = 0;
    for (int device = 0; device < devices_in(record); device++)
        if (record->devices[device].is_started)
            text = format("%s%s%d", text, count++ ? ", " : " ", device);
    return count ? format(", device%s%s", count > 1 ? "s" : "", text) : "";
}

static const char *verdict_on(const Summary *summary) {
    if (summary->severity == ALL_WELL)
        return "no fault, leak or lack of memory";
    if (summary->ending == RUNNING)
        return "still running";
    return summary->ending == ENDED_UNSEEN ? "ended by a signal or _exit, with an unknown status"
                                           : end_text(summary->status);
}

void write_heading(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    say(file, "Process %d, %s%s%s: %s.", summary->pid, summary->command,
        record->rank == UNKNOWN ? "" : format(", rank %d", record->rank), devices_text(record),
        verdict_on(summary));
}

void write_unseen(FILE *file, const Summary *summary) {
    for (size_t i = 0; i < summary->unseen.count; i++)
        say(file, "  %s", summary->unseen.items[i]);
}

void write_unrecorded(FILE *file, const Findings *findings) {
    if (findings->job->collector.unrecorded)
        say(file,
            "The report of %zu of its processes is lost: a limit on memory, file size or "
            "descriptors left no room for the record.",
            findings->job->collector.unrecorded);
}
