#include "report.h"

#include <stdio.h>

/* Returns the length of the UTF-8 character at `at`, or 0 if it is invalid. */
static int character_length(const unsigned char *at) {
    const int length = *at < 0x80   ? 1
                       : *at < 0xc2 ? 0
                       : *at < 0xe0 ? 2
                       : *at < 0xf0 ? 3
                       : *at < 0xf5 ? 4
                                    : 0;
    for (int i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    /* Rejects overlong forms, surrogates, and code points above U+10FFFF. */
    const bool barred =
        length > 2 && ((*at == 0xe0 && at[1] < 0xa0) || (*at == 0xed && at[1] > 0x9f) ||
                       (*at == 0xf0 && at[1] < 0x90) || (*at == 0xf4 && at[1] > 0x8f));
    return barred ? 0 : length;
}

/* A path may contain any byte, but JSON must be valid UTF-8. */
static void print_string(const char *before, const char *text) {
    printf("%s%s", before, text ? "\"" : "null");
    if (!text)
        return;
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const int length = character_length(at);
        if (length == 0 || *at < ' ' || *at == '"' || *at == '\\')
            printf("\\u%04x", length ? *at : 0xfffd);
        else
            printf("%.*s", length, at);
        at += length ? length : 1;
    }
    putchar('"');
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void print_machine(const Machine *machine) {
    printf(",\n  \"library_major\": %d,\n  \"driver_version\": %d,\n  \"devices\": [",
           machine->major, machine->driver_version);
    for (int i = 0; i < machine->device_count; i++) {
        const DeviceFacts *device = &machine->devices[i];
        print_string(i ? ",\n    {\"name\": " : "\n    {\"name\": ", device->name);
        print_string(", \"bus_id\": ", device->bus_id);
        printf(", \"compute_capability\": \"%d.%d\", \"memory_bytes\": %zu}", device->major,
               device->minor, device->memory);
    }
    fputs("],\n  \"peers\": [", stdout);
    for (int i = 0; i < machine->link_count; i++) {
        const Link *link = &machine->links[i];
        printf("%s\n    {\"from\": %d, \"to\": %d, \"access\": %s", i ? "," : "", link->from,
               link->to, truth(link->direct));
        if (link->tried) {
            printf(", \"gigabytes_per_second\": %.3f, \"wrong_bytes\": %zu",
                   link->gigabytes_per_second, link->wrong_bytes);
            print_string(", \"error\": ", link->error);
        }
        putchar('}');
    }
    putchar(']');
}

static void print_packages(const Survey *survey) {
    const char *separator = "";
    for (size_t i = 0; i < KNOWN_PACKAGE_COUNT; i++) {
        const KnownPackage *package = &KNOWN_PACKAGES[i];
        if (!survey->has_package[i])
            continue;
        printf("%s{\"name\": \"%s\", \"calls\": \"%s\"", separator, package->name,
               package->calls_driver ? "driver" : "runtime");
        print_string(", \"pins_for\": ", package->pinned);
        putchar('}');
        separator = ", ";
    }
}

static void print_file(const Report *report) {
    static const char *const CARRIED[] = {
        [STATIC_VENDOR] = "nvidia", [STATIC_OURS] = "cudart-lite"};
    print_string(",\n  \"file\": {\"path\": ", report->file);
    fputs(", \"majors\": [", stdout);
    for (size_t i = 0; i < report->majors.count; i++)
        printf("%s%s", i ? ", " : "", report->majors.items[i]);
    print_string("], \"static_runtime\": ", CARRIED[report->survey.carried]);
    printf(", \"static_major\": %s, \"missing_imports\": [",
           report->survey.carried_major ? format("%d", report->survey.carried_major) : "null");
    for (size_t i = 0; i < report->missing_imports.count; i++)
        print_string(i ? ", " : "", report->missing_imports.items[i]);
    printf("], \"runtime_serves\": %s, \"packages\": [", truth(report->runtime_serves));
    print_packages(&report->survey);
    fputs("]}", stdout);
}

void print_as_json(const Report *report) {
    printf("{\n  \"version\": \"" VERSION "\",\n  \"healthy\": %s,\n  \"problems\": [",
           truth(report->problems.count == 0));
    for (size_t i = 0; i < report->problems.count; i++) {
        print_string(i ? ",\n    {\"code\": " : "\n    {\"code\": ",
                     report->problem_codes.items[i]);
        print_string(", \"message\": ", report->problems.items[i]);
        putchar('}');
    }
    putchar(']');
    print_machine(&report->machine);
    printf(",\n  \"driver_front\": %s", truth(!report->front_reason));
    if (report->file)
        print_file(report);
    puts("\n}");
}
