#include "cli/report/symbols.h"

#include "observe/fold.h"

#include <backtrace.h>
#include <fcntl.h>
#include <link.h>
#include <search.h>
#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>

enum {
    LONGEST_NAME = 16 << 10
};

/* The form of __cxa_demangle that hands its text over in pieces. */
int __gcclibcxx_demangle_callback(const char *name, void (*take)(const char *, size_t, void *),
                                  void *data);

/* Each thing that is kept begins with its name. */
static int by_name(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

/* Returns NULL if there is none yet. */
static void *find_kept(void *const *tree, const char *name) {
    void *const *found = (void *const *)tfind((const void *)&name, tree, by_name);
    return found ? *found : NULL;
}

typedef struct {
    const char *path;
    bool is_readable, is_relocated;
    uint32_t digest;
    struct backtrace_state *symbols;
} File;

static File *file_at(const char *path) {
    static void *files;
    File *file = find_kept(&files, path);
    if (file)
        return file;
    _Alignas(ElfW(Ehdr)) char start[DIGESTED_BYTES] = {0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    file = new_array(1, sizeof *file);
    file->path = format("%s", path);
    file->is_readable = read(descriptor, start, sizeof start) > 0;
    file->is_relocated = ((const ElfW(Ehdr) *)start)->e_type == ET_DYN;
    file->digest = (uint32_t)fold_bytes(0, start, sizeof start);
    close(descriptor);
    tsearch(file, &files, by_name);
    return file;
}

bool has_changed(const char *path, uint32_t digest) {
    return !file_at(path)->is_readable || file_at(path)->digest != digest;
}

static void ignore_error(void *data, const char *message, int number) {
    (void)data, (void)message, (void)number;
}

typedef struct {
    SourceLine *first, *last;
} Lines;

static int add_line(void *data, uintptr_t address, const char *path, int number,
                    const char *function) {
    Lines *lines = data;
    SourceLine *line = new_array(1, sizeof *line);
    (void)address;
    *line = (SourceLine){function ? demangled(function) : NULL,
                         path && number > 0 ? format("%s", path) : "", number, NULL};
    *(lines->last ? &lines->last->outer : &lines->first) = line;
    lines->last = line;
    return 0;
}

static void take_symbol(void *name, uintptr_t address, const char *symbol, uintptr_t start,
                        uintptr_t size) {
    (void)address, (void)start, (void)size;
    *(const char **)name = symbol;
}

extern const char __ehdr_start[] __attribute__((visibility("hidden")));

/* libbacktrace takes a file for this program, and so for one that is loaded where this one is. */
static const SourceLine *read_lines(File *file, uint32_t offset) {
    const uintptr_t address = (file->is_relocated ? (uintptr_t)__ehdr_start : 0) + offset;
    const char *symbol = NULL;
    Lines lines = {0};
    if (!file->symbols)
        file->symbols = backtrace_create_state(file->path, false, ignore_error, NULL);
    if (!file->symbols)
        return NULL;
    backtrace_pcinfo(file->symbols, address, add_line, ignore_error, &lines);
    backtrace_syminfo(file->symbols, address, take_symbol, ignore_error, (void *)&symbol);
    if (!lines.last)
        add_line(&lines, address, NULL, 0, NULL);
    /* Debug information has no scope in the name of a function that is local to its file. */
    if (symbol)
        lines.last->function = demangled(symbol);
    for (SourceLine *line = lines.first; line; line = line->outer)
        if (!line->function)
            return NULL;
    return lines.first;
}

const SourceLine *lines_at(const char *path, Frame frame) {
    static void *frames;
    typedef struct {
        const char *name;
        const SourceLine *lines;
    } Known;
    char name[32];
    if (has_changed(path, frame.digest))
        return NULL;
    snprintf(name, sizeof name, "%p %x", (void *)file_at(path), frame.offset);
    Known *known = find_kept(&frames, name);
    if (!known) {
        known = new_array(1, sizeof *known);
        *known = (Known){format("%s", name), read_lines(file_at(path), frame.offset)};
        tsearch(known, &frames, by_name);
    }
    return known->lines;
}

static struct {
    char text[LONGEST_NAME];
    size_t length;
    jmp_buf when_full;
} demangling;

/* A name can grow exponentially. The demangler holds no memory, so it may be left at any point. */
static void take_piece(const char *piece, size_t length, void *unused) {
    (void)unused;
    if (length > LONGEST_NAME - demangling.length)
        longjmp(demangling.when_full, 1);
    memcpy(demangling.text + demangling.length, piece, length);
    demangling.length += length;
}

static const char *demangle(const char *name) {
    demangling.length = 0;
    if (setjmp(demangling.when_full))
        return format("%.*s...", (int)demangling.length, demangling.text);
    return __gcclibcxx_demangle_callback(name, take_piece, NULL) == 0
               ? format("%.*s", (int)demangling.length, demangling.text)
               : name;
}

const char *demangled(const char *name) {
    static void *names;
    if (!starts_with(name, "_Z"))
        return name;
    const char **known = (const char **)find_kept(&names, name);
    if (!known) {
        known = (const char **)new_array(2, sizeof *known);
        known[0] = format("%s", name);
        known[1] = demangle(known[0]);
        tsearch((const void *)known, &names, by_name);
    }
    return known[1];
}
