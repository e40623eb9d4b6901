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

static unsigned depth_of(const Site *site) {
    return (unsigned)at_most(site->depth, MOST_FRAMES);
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

static const char *calling_file(const ProcessRecord *record, const Site *site) {
    unsigned at = 0;
    while (at < depth_of(site) && is_plumbing(text_at(record, site->frames[at].file)))
        at++;
    return at < depth_of(site) ? text_at(record, site->frames[at].file) : "";
}

bool is_by_nvidias_library(const ProcessRecord *record, const Site *site) {
    return is_nvidias_library(calling_file(record, site));
}

bool is_by_keeper(const ProcessRecord *record, const Site *site) {
    return is_keeper(calling_file(record, site));
}

bool is_by_cache(const ProcessRecord *record, const Site *site) {
    return is_by_keeper(record, site) && !is_by_nvidias_library(record, site);
}

/* It may get its blocks through a plug-in. */
bool is_by_pytorchs_allocator(const ProcessRecord *record, const Site *site) {
    for (unsigned at = 0; at < depth_of(site); at++)
        if (starts_with(base_name(text_at(record, site->frames[at].file)), "libc10_cuda"))
            return true;
    return false;
}

static bool may_be_users(const ProcessRecord *record, const Site *site, unsigned at) {
    const char *file = text_at(record, site->frames[at].file);
    return *file == '/' && !is_plumbing(file) && !is_keeper(file);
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

static bool is_toolkits(const char *name, const char *path) {
    static const char *const FUNCTIONS[] = {
        "__cuda", "libcudart_static", "cudart", "thrust::", "cub::", "cuda::",
        "std::",  "__gnu_cxx::",      NULL};
    static const char *const FILES[] = {"/cuda_runtime", "/crt/",         "/thrust/", "/cub/",
                                        "/cccl/",        "/include/c++/", ".stub.c",  NULL};
    const bool is_api = starts_with(name, "cuda") && isupper((unsigned char)name[4]) && !*path;
    return is_api || strstr(name, STUB) || has_any(name, FUNCTIONS, true) ||
           has_any(path, FILES, false);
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
    const char *path = text_at(record, frame.file);
    return format("%s%s+%#x", base_name(path),
                  *path == '/' && has_changed(path, frame.digest) ? " (since replaced)" : "",
                  frame.offset);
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
        for (const SourceLine *line = may_be_users(record, site, at)
                                          ? lines_at(text_at(record, frame.file), frame)
                                          : NULL;
             line; line = line->outer) {
            const char *name = bare_name(line->function);
            stub = strstr(name, STUB) ? name : stub;
            if (is_toolkits(name, line->path))
                continue;
            if (*stub && is_kernel_of(stub, name)) {
                stub = "";
                continue;
            }
            return *line->path ? format("%s:%d in %s", from_here(line->path), line->number, name)
                               : format("%s in %s", file_and_offset(record, frame), name);
        }
    }
    return NULL;
}

const char *place_of(const ProcessRecord *record, const Site *site) {
    const char *line = from_here(text_at(record, site->python_line));
    if (site->python_line && !site->line_is_borrowed)
        return line;
    const char *place = by_symbols(record, site);
    if (site->python_line)
        return place ? format("%s, after %s", place, line)
                     : format("%s, or later, by a thread without Python", line);
    return place ? place : by_offsets(record, site);
}
