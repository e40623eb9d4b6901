#include "cli/doctor/findings.h"
#include "cli/quoting.h"

#include <stdio.h>

static void print_machine(const Machine *machine, const Peers *peers) {
    printf(",\n  \"library_major\": %d,\n  \"driver_version\": %d,\n  \"devices\": [",
           machine->major, machine->driver_version);
    for (int i = 0; i < machine->device_count; i++) {
        const DeviceFacts *device = &machine->devices[i];
        put_json_string(stdout, i ? ",\n    {\"name\": " : "\n    {\"name\": ", device->name);
        put_json_string(stdout, ", \"bus_id\": ", device->bus_id);
        printf(", \"compute_capability\": \"%d.%d\", \"memory_bytes\": %zu", device->major,
               device->minor, device->memory);
        printf(", \"staged\": %s, \"staging\": \"%s\"", truth(!device->why_unstaged),
               device->staging);
        print_socket_as_json(peers, i);
        putchar('}');
    }
    putchar(']');
    print_peers_as_json(peers);
}

static void print_packages(const Survey *survey) {
    const char *separator = "";
    for (size_t i = 0; i < KNOWN_PACKAGE_COUNT; i++) {
        const KnownPackage *package = &KNOWN_PACKAGES[i];
        if (!survey->has_package[i])
            continue;
        printf("%s{\"name\": \"%s\", \"calls\": \"%s\"", separator, package->name,
               package->calls_driver ? "driver" : "runtime");
        put_json_string(stdout, ", \"pins_for\": ", package->pinned);
        putchar('}');
        separator = ", ";
    }
}

static void print_file(const Report *report) {
    static const char *const CARRIED[] = {
        [STATIC_VENDOR] = "nvidia", [STATIC_OURS] = "cudart-lite"};
    put_json_string(stdout, ",\n  \"file\": {\"path\": ", report->file);
    fputs(", \"majors\": [", stdout);
    for (size_t i = 0; i < report->majors.count; i++)
        printf("%s%s", i ? ", " : "", report->majors.items[i]);
    put_json_string(stdout, "], \"static_runtime\": ", CARRIED[report->survey.carried]);
    printf(", \"static_major\": %s, \"missing_imports\": [",
           report->survey.carried_major ? format("%d", report->survey.carried_major) : "null");
    for (size_t i = 0; i < report->missing_imports.count; i++)
        put_json_string(stdout, i ? ", " : "", report->missing_imports.items[i]);
    printf("], \"runtime_serves\": %s, \"packages\": [", truth(report->runtime_serves));
    print_packages(&report->survey);
    fputs("]}", stdout);
}

void print_as_json(const Report *report) {
    printf("{\n  \"version\": \"" VERSION "\",\n  \"healthy\": %s,\n  \"problems\": [",
           truth(report->problems.count == 0));
    for (size_t i = 0; i < report->problems.count; i++) {
        put_json_string(
            stdout, i ? ",\n    {\"code\": " : "\n    {\"code\": ", report->problem_codes.items[i]);
        put_json_string(stdout, ", \"message\": ", report->problems.items[i]);
        putchar('}');
    }
    fputs("],\n  \"notes\": [", stdout);
    for (size_t i = 0; i < report->notes.count; i++)
        put_json_string(stdout, i ? ", " : "", report->notes.items[i]);
    putchar(']');
    print_machine(&report->machine, &report->peers);
    printf(",\n  \"driver_front\": %s", truth(!report->front_reason));
    if (report->file)
        print_file(report);
    puts("\n}");
}
