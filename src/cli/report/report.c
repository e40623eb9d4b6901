/* cudart-lite report: runs a program with the recorder, and then explains what it recorded. */
#include "cli/process.h"
#include "cli/report/output.h"
#include "cli/report/signals.h"
#include "cli/report/supervise.h"
#include "cli/run/run.h"
#include "cli/status.h"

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
    static Job job;
    job.command = options->operands;
    json.path = options->json_file;
    trace.path = options->trace_file;
    if (!open_outputs(&json, &trace, options->operands))
        return STATUS_NOT_RUN;
    const bool listens = open_collector(&job.collector, trace.path != NULL);
    if (listens)
        explain_missing_recorder(set_up_to_run(options));
    if (!listens || !supervise(&job, options->stuck_ns)) {
        perror("cudart-lite: cannot start the report");
        return STATUS_NOT_RUN;
    }
    const Findings findings = examine_ended(&job);
    if (job.collector.count + job.collector.unrecorded > 0 || find_program(job.command[0]))
        write_text(stderr, &findings);
    finish_output(&json, &findings);
    finish_output(&trace, &findings);
    return end_like(job.status);
}
