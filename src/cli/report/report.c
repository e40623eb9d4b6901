/* cudart-lite report: runs a program with the recorder, and then explains what it recorded. */
#include "cli/process.h"
#include "cli/report/output.h"
#include "cli/run/run.h"
#include "cli/status.h"
#include "preload/entries.h"

#include <unistd.h>

static Findings summarise_all(const char *program, Outcome outcome) {
    Findings findings = {program, outcome, new_array(outcome.process_count, sizeof(Summary)), 0, 0};
    for (size_t i = 0; i < outcome.process_count; i++)
        if (outcome.processes[i].record)
            findings.summaries[findings.count++] = summarise(&outcome.processes[i]);
        else
            findings.unrecorded++;
    return findings;
}

static void explain_missing_recorder(Launch launch) {
    if (launch.disabled)
        fputs("cudart-lite: nothing is recorded, because CUDART_LITE_DISABLE is set\n", stderr);
    else if (launch.front_reason)
        fprintf(stderr, "cudart-lite: nothing is recorded without the driver front: %s\n",
                launch.front_reason);
}

int report(const Options *options) {
    static Output json = {.write = write_json};
    static Output trace = {.write = write_trace};
    json.path = options->json_file;
    trace.path = options->trace_file;
    if (!open_outputs(&json, &trace, options->operands))
        return STATUS_NOT_RUN;
    const int collector = open_collector(trace.path != NULL);
    if (collector >= 0)
        explain_missing_recorder(set_up_to_run(options));
    const Outcome outcome =
        collector >= 0 ? supervise(options->operands, collector) : (Outcome){.pid = -1};
    if (outcome.pid < 0) {
        perror("cudart-lite: cannot start the report");
        return STATUS_NOT_RUN;
    }
    close(collector);
    /* The symbolizer needs none of it. */
    remove_launcher_entries(environ);
    const Findings findings = summarise_all(options->operands[0], outcome);
    if (outcome.process_count > 0 || find_program(options->operands[0]))
        write_text(stderr, &findings);
    finish_output(&json, &findings);
    finish_output(&trace, &findings);
    return end_like(outcome.status);
}
