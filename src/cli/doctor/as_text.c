#include "cli/doctor/findings.h"

#include <stdio.h>

static void print_machine(const Machine *machine, const Peers *peers) {
    if (machine->driver_version)
        printf("Driver: for CUDA %d.%d\n", machine->driver_version / 1000,
               machine->driver_version % 1000 / 10);
    for (int i = 0; i < machine->device_count; i++) {
        const DeviceFacts *device = &machine->devices[i];
        printf("Device %d: %s, compute capability %d.%d, %zu MiB, at %s\n", i, device->name,
               device->major, device->minor, device->memory >> 20, device->bus_id);
        printf("  Large pageable copies: %s\n",
               device->why_unstaged ? format("not staged; %s", device->why_unstaged) : "staged");
        print_socket_as_text(peers, i);
    }
    print_peers_as_text(peers);
}

static void print_file(const Report *report) {
    const Survey *survey = &report->survey;
    if (report->majors.count)
        printf("%s: needs the shared runtime of CUDA %s\n", report->file, some_of(&report->majors));
    if (survey->carried != STATIC_NONE)
        printf("%s: has %s linked statically%s\n", report->file,
               survey->carried == STATIC_OURS ? "cudart-lite" : "NVIDIA's runtime",
               survey->carried_major ? format(", for CUDA %d", survey->carried_major) : "");
    for (size_t i = 0; i < report->missing_imports.count; i++)
        printf("  imports %s, which cudart-lite lacks\n", report->missing_imports.items[i]);
}

/* Without a device, the file is judged for a machine that has one. */
static bool may_stage(const Machine *machine) {
    bool may = machine->device_count == 0;
    for (int i = 0; i < machine->device_count; i++)
        may |= !machine->devices[i].why_unstaged;
    return may;
}

static const char *gain(const Report *report, bool calls_driver) {
    const char *where = may_stage(&report->machine) ? "" : ", on a machine where copies are staged";
    if (!calls_driver && report->runtime_serves)
        return format("gains faster pageable copies and the log of calls, from our runtime%s",
                      where);
    if (!report->front_reason && !report->survey.foreign_loader)
        return format("gains faster pageable copies, from the driver front%s", where);
    return calls_driver ? "gains nothing without the driver front" : "gains nothing as it is";
}

static void print_gains(const Report *report) {
    const Survey *survey = &report->survey;
    bool has_packages = false;
    for (size_t i = 0; i < KNOWN_PACKAGE_COUNT; i++) {
        const KnownPackage *package = &KNOWN_PACKAGES[i];
        if (!survey->has_package[i])
            continue;
        has_packages = true;
        printf("  %s calls %s, and %s%s\n", package->name,
               package->calls_driver ? "the driver" : "the shared runtime",
               gain(report, package->calls_driver),
               package->pinned ? format("; it pins memory itself for %s, which only "
                                        "CUDART_LITE_FAST_PINNING speeds up",
                                        package->pinned)
                               : "");
    }
    if (!has_packages)
        printf("%s: %s\n", report->file,
               gain(report, !report->runtime_serves &&
                                (survey->carried == STATIC_VENDOR || survey->links_driver)));
}

void print_as_text(const Report *report) {
    printf("cudart-lite " VERSION ", with its library for CUDA %d\n", report->machine.major);
    printf("Driver front: %s\n",
           report->front_reason ? format("off; %s", report->front_reason) : "on");
    print_machine(&report->machine, &report->peers);
    if (report->file) {
        print_file(report);
        print_gains(report);
    }
    for (size_t i = 0; i < report->notes.count; i++)
        printf("Note: %s.\n", report->notes.items[i]);
    for (size_t i = 0; i < report->problems.count; i++)
        printf("Problem: %s.\n", report->problems.items[i]);
    if (report->problems.count == 0)
        puts("No problems found.");
}
