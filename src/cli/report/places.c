#include "cli/report/places.h"

#include "cli/fatbins.h"
#include "cli/report/symbols.h"
#include "preload/runtime_name.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STUB "_device_stub_"

enum {
    MOST_OFFSETS_SHOWN = 6
};

const char *text_at(const ProcessRecord *record, Text text) {
    return record->texts + (text < TEXT_ROOM ? text : 0);
}

const Site *site_at(const ProcessRecord *record, uint32_t index) {
    return &record->sites[index < MOST_SITES ? index : MOST_SITES - 1];
}

/* Writing also detaches the counts from a process that is still running. */
void bound_counts(ProcessRecord *record) {
    record->texts[TEXT_ROOM - 1] = '\0';
    record->site_count = record->site_count < MOST_SITES ? record->site_count : MOST_SITES;
}

static unsigned depth_of(const Site *site) {
    return site->depth < MOST_FRAMES ? site->depth : MOST_FRAMES;
}

static bool has_any(const char *text, const char *const *parts, bool at_start) {
    for (; *parts; parts++)
        if (at_start ? starts_with(text, *parts) : strstr(text, *parts) != NULL)
            return true;
    return false;
}

static bool is_plumbing(const char *file) {
    static const char *const NAMES[] = {"libcuda.so", "libcudart", "cudart-lite",
                                        "libc.so",    "libc-2",    "libstdc++.so",
                                        "libpthread", "ld-linux",  NULL};
    return !*file || has_any(base_name(file), NAMES, true);
}

static bool is_keeper(const char *file) {
    static const char *const NAMES[] = {"libc10", "libtorch", "libtensorflow", "libonnxruntime",
                                        NULL};
    return is_nvidias_library(file) || has_any(base_name(file), NAMES, true) ||
           strstr(file, "-packages/");
}

bool is_by_keeper(const ProcessRecord *record, const Site *site) {
    unsigned at = 0;
    while (at < depth_of(site) && is_plumbing(text_at(record, site->frames[at].file)))
        at++;
    return at < depth_of(site) && is_keeper(text_at(record, site->frames[at].file));
}

static bool may_be_users(const ProcessRecord *record, const Site *site, unsigned at) {
    const char *file = text_at(record, site->frames[at].file);
    return !site->python_line && *file == '/' && !is_plumbing(file) && !is_keeper(file);
}

void want_place(const ProcessRecord *record, const Site *site) {
    for (unsigned at = 0; at < depth_of(site); at++)
        if (may_be_users(record, site, at))
            want_symbol(text_at(record, site->frames[at].file), site->frames[at].offset);
}

/* Turns "void ns::fill<int>(int*)" into "ns::fill". */
static const char *bare_name(const char *function) {
    static const char UNNAMED[] = "(anonymous namespace)::";
    char *name = format("%s", function);
    char *end = name;
    int nesting = 0;
    for (const char *at = function; *at; at++) {
        if (starts_with(at, UNNAMED))
            at += strlen(UNNAMED) - 1;
        else if (*at == '(' && nesting == 0)
            break;
        else if (*at == '<' || *at == '>')
            nesting += *at == '<' ? 1 : -1;
        else if (nesting == 0 && *at == ' ')
            end = name;
        else if (nesting == 0)
            *end++ = *at;
    }
    *end = '\0';
    return name;
}

static bool is_toolkits(const char *name, const char *line) {
    static const char *const FUNCTIONS[] = {
        "__cuda", "libcudart_static", "cudart", "thrust::", "cub::", "cuda::",
        "std::",  "__gnu_cxx::",      NULL};
    static const char *const FILES[] = {"/cuda_runtime", "/crt/",         "/thrust/", "/cub/",
                                        "/cccl/",        "/include/c++/", ".stub.c",  NULL};
    const bool is_api =
        starts_with(name, "cuda") && isupper((unsigned char)name[4]) && *line == '?';
    return is_api || strstr(name, STUB) || has_any(name, FUNCTIONS, true) ||
           has_any(line, FILES, false);
}

static const char *last_word(const char *name) {
    return strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
}

static const char *from_here(const char *path) {
    static const char *here;
    here = here ? here : format("%s/", get_current_dir_name());
    return starts_with(path, here) ? path + strlen(here) : path;
}

static const char *file_and_offset(const ProcessRecord *record, Frame frame) {
    return format("%s+%#x", base_name(text_at(record, frame.file)), frame.offset);
}

/* Where names are missing, a static runtime's frames look like the program's, so several show. */
static const char *by_offsets(const ProcessRecord *record, const Site *site) {
    const char *text = NULL;
    for (unsigned at = 0, shown = 0; at < depth_of(site) && shown < MOST_OFFSETS_SHOWN; at++)
        if (may_be_users(record, site, at))
            text = shown++ ? format("%s < %#x", text, site->frames[at].offset)
                           : file_and_offset(record, site->frames[at]);
        else if (text)
            break;
    for (unsigned at = 0; !text && at < depth_of(site); at++)
        if (!is_plumbing(text_at(record, site->frames[at].file)))
            text = file_and_offset(record, site->frames[at]);
    return text ? text : "an unknown place";
}

/* nvcc launches a kernel through a host function of the same name. That calls a stub whose name
   holds the kernel's, either mangled or at its end. */
static bool is_kernel_of(const char *stub, const char *name) {
    const char *word = last_word(name);
    const char *plain = strstr(stub, format(STUB "%s", word));
    return strstr(stub, format("%zu%s", strlen(word), word)) ||
           (plain && strlen(plain) == strlen(STUB) + strlen(word));
}

static const char *by_symbols(const ProcessRecord *record, const Site *site) {
    const char *stub = "";
    for (unsigned at = 0; at < depth_of(site); at++) {
        const Frame frame = site->frames[at];
        const List lines = may_be_users(record, site, at)
                               ? symbol_at(text_at(record, frame.file), frame.offset)
                               : (List){0};
        for (size_t i = 0; i + 1 < lines.count; i += 2) {
            const char *name = bare_name(lines.items[i]);
            const char *line = lines.items[i + 1];
            const char *number = strrchr(line, ':');
            const bool has_line = *line != '?' && number && number[1] > '0' && number[1] <= '9';
            stub = strstr(name, STUB) ? name : stub;
            if (*name == '?' || is_toolkits(name, has_line ? line : "?"))
                continue;
            if (is_kernel_of(stub, name)) {
                stub = "";
                continue;
            }
            return has_line ? format("%s:%ld in %s",
                                     from_here(format("%.*s", (int)(number - line), line)),
                                     strtol(number + 1, NULL, 10), name)
                            : format("%s in %s", file_and_offset(record, frame), name);
        }
    }
    return NULL;
}

const char *place_of(const ProcessRecord *record, const Site *site) {
    if (site->python_line)
        return from_here(text_at(record, site->python_line));
    const char *place = by_symbols(record, site);
    return place ? place : by_offsets(record, site);
}
