/* cudart-lite report: runs a program with the recorder, and then explains what it recorded. */
#include "../elf_file.h"
#include "../process.h"
#include "../quoting.h"
#include "../run.h"
#include "../status.h"
#include "launch/entries.h"
#include "writers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *path;
    void (*write)(FILE *, const Findings *);
    FILE *file;
} Output;

static void complain_of(const Output *output, const char *reason) {
    fprintf(stderr, "cudart-lite: cannot write %s: %s\n", printable(output->path), reason);
}

/* Before the program runs, so that a wrong path costs no run. `--json ./app` must not empty it. */
static bool open_output(Output *output) {
    ElfFile existing;
    if (!output->path)
        return true;
    if (find_program(output->path) && elf_open(output->path, &existing) == ELF_READ) {
        complain_of(output, "it is a program; the option takes a file name before the program");
        return false;
    }
    output->file = fopen(output->path, "we");
    if (!output->file)
        complain_of(output, strerror(errno));
    return output->file != NULL;
}

static void finish_output(const Output *output, const Findings *findings) {
    if (!output->file)
        return;
    output->write(output->file, findings);
    const bool failed = ferror(output->file);
    if (fclose(output->file) != 0 || failed)
        complain_of(output, strerror(errno));
}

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
    if (!open_output(&json) || !open_output(&trace))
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
