/* The calls on a timeline, in the Chrome trace format. */
#include "cli/quoting.h"
#include "cli/report/places.h"
#include "cli/report/symbols.h"
#include "cli/report/writers.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LONGEST_NAME = 300 /* It is repeated in every event. */
};

static const char *category_of(const Site *site) {
    static const char *const NAMES[] = {"other",      "other",      "launch",
                                        "allocation", "free",       "wait",
                                        "copy",       "async copy", "pageable async copy"};
    return NAMES[site->call_class <= PAGEABLE_ASYNC_COPY ? site->call_class : OTHER_CALL];
}

static void begin_event(FILE *file, const char *phase, const Findings *findings, int pid,
                        const TraceEvent *event) {
    fprintf(file, ",\n{\"ph\":\"%s\",\"pid\":%d,\"tid\":%u,\"ts\":%.3f", phase, pid, event->thread,
            (double)(event->start_ns - findings->job->start_ns) / 1e3);
}

static void put_events(FILE *file, const Findings *findings, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    const size_t count = at_most(record->event_count, MOST_EVENTS);
    const size_t sites = at_most(record->site_count, MOST_SITES);
    const char **places = (const char **)new_array(sites, sizeof *places);
    for (const TraceEvent *event = record->events; event < record->events + count; event++) {
        const Site *site = site_at(record, event->site);
        const char **place = &places[at_most(event->site, sites)];
        const char *call = text_at(record, site->function);
        char name[LONGEST_NAME];
        *place = *place ? *place : place_of(record, site);
        snprintf(name, sizeof name, "%.*s", LONGEST_NAME - 1,
                 event->kernel ? demangled(text_at(record, event->kernel)) : call);
        begin_event(file, "X", findings, summary->pid, event);
        fprintf(file, ",\"dur\":%.3f,\"cat\":\"%s\"", (double)event->duration_ns / 1e3,
                category_of(site));
        put_json_string(file, ",\"name\":", name);
        put_json_string(file, ",\"args\":{\"place\":", *place);
        if (event->bytes)
            fprintf(file, ",\"bytes\":%" PRIu64, event->bytes);
        fputs("}}", file);
    }
    if (record->event_count > MOST_EVENTS) {
        begin_event(file, "i", findings, summary->pid, &record->events[count - 1]);
        fprintf(file, ",\"s\":\"p\",\"name\":\"trace cut\",\"args\":{\"calls\":%" PRIu64 "}}",
                record->event_count);
    }
    free((void *)places);
}

void write_trace(FILE *file, const Findings *findings) {
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", file);
    for (size_t i = 0; i < findings->count; i++) {
        const Summary *summary = &findings->summaries[i];
        fprintf(file, "%s{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d", i ? ",\n" : "",
                summary->pid);
        put_json_string(file, ",\"args\":{\"name\":", summary->command);
        fputs("}}", file);
        put_events(file, findings, summary);
    }
    fputs("]}\n", file);
}
