/* cudart-lite doctor: gathers the findings. */
#include "cli/doctor/findings.h"
#include "cli/doctor/watchdog.h"
#include "cli/fatbins.h"
#include "cli/installation.h"
#include "cli/options.h"
#include "cli/peers/denial.h"
#include "cli/process.h"
#include "cli/python.h"
#include "cli/run/variables.h"
#include "cli/status.h"
#include "preload/entries.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void add_problem(Report *report, const char *code, const char *message) {
    append(&report->problem_codes, code);
    append(&report->problems, message);
}

/* Returns the CUDA major version to check the machine with, or 0. */
static int judge_file(Report *report, int major) {
    const Survey *survey = &report->survey;
    major = major ? major : only_major(survey);
    report->majors = wanted_majors(survey);
    if (our_library(major))
        report->missing_imports = imports_we_lack(major, &survey->needs[major].imports);
    const Obstacle obstacle = find_obstacle(survey, major);
    report->runtime_serves =
        !obstacle.code && (survey->needs[major].wanted || survey->carried == STATIC_OURS);
    /* Nobody can relink cuBLAS, and its own runtime works beside ours. */
    const bool is_as_shipped = survey->carried == STATIC_VENDOR && is_nvidias_library(report->file);
    if (obstacle.code && !is_as_shipped && (report->front_reason || !front_overcomes(obstacle)))
        add_problem(report, obstacle.code, format("%s %s", report->file, obstacle.reason));
    major = major ? major : survey->carried_major;
    return our_library(major) ? major : 0;
}

static void judge_machine(Report *report) {
    const Machine *machine = &report->machine;
    if (machine->obstacle.code)
        add_problem(report, machine->obstacle.code, machine->obstacle.reason);
    for (int i = 0; i < machine->device_count; i++)
        if (machine->devices[i].obstacle.code)
            add_problem(report, machine->devices[i].obstacle.code,
                        machine->devices[i].obstacle.reason);
}

static const char *driver_for(const char *program) {
    const List paths = trace_libraries(program, "LD_PRELOAD=libcuda.so.1").paths;
    for (size_t i = 0; i < paths.count; i++)
        if (strcmp(base_name(paths.items[i]), "libcuda.so.1") == 0)
            return paths.items[i];
    return NULL;
}

/* `program` may be NULL, or a script. */
static const char *why_front_steps_aside(const char *program) {
    ElfFile file;
    const char *driver = program ? driver_for(program) : NULL;
    driver = driver ? driver : driver_for(own_file());
    if (!driver || elf_open(driver, &file) != ELF_READ)
        return "there is no driver on the search path";
    return elf_mentions(&file, "cuCtxSetFlags") ? NULL : "it needs a driver for CUDA 12.1 or later";
}

int doctor(const Options *options) {
    static Report report;
    const char *name = options->operands[0];
    int major = options->major;
    List folders = {0};
    /* An enclosing launcher would hide the runtime that the file ships with. */
    remove_launcher_entries(environ);
    settle_peer_setting();
    if (name) {
        const char *on_path = access(name, F_OK) == 0 ? NULL : find_program(name);
        report.file = on_path ? on_path : name;
        const char *python = python_behind(report.file);
        const ElfResult result = survey_file(report.file, &report.survey);
        if (python && result != ELF_UNREADABLE && result != ELF_DAMAGED) {
            folders = read_search_path(python);
            survey_packages(folders, &report.survey);
            note_known_packages(folders, &report.survey);
        } else if (result != ELF_READ) {
            const char *complaint = elf_complaint(result);
            fprintf(stderr, "cudart-lite: %s %s\n", name, complaint);
            return STATUS_BAD_INPUT;
        }
    }
    report.front_reason = why_no_front();
    if (!report.front_reason)
        report.front_reason = why_front_steps_aside(report.file);
    if (name)
        major = judge_file(&report, major);
    const Obstacle interruption = begin_watch();
    report.machine = interruption.code
                         ? (Machine){.major = major ? major : 13, .obstacle = interruption}
                         : examine_machine(major);
    end_watch();
    judge_machine(&report);
    examine_peers(&report, options->peers);
    if (name)
        judge_kernels(&report, folders);
    (options->json ? print_as_json : print_as_text)(&report);
    return report.problems.count ? STATUS_UNHEALTHY : STATUS_HEALTHY;
}
