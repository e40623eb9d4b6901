#include "cli/image/needs.h"

#include "cli/image/driver_libraries.h"
#include "cli/image/trial_run.h"
#include "cli/image/workspace.h"
#include "cli/process.h"
#include "cli/python_path.h"
#include "cli/quoting.h"
#include "preload/entries.h"
#include "preload/runtime_name.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <unistd.h>

static bool is_left_to_host(Needs *needs, const char *library) {
    const char *capability = capability_for(library);
    if (capability && !contains(&needs->capabilities, capability))
        append(&needs->capabilities, capability);
    return capability != NULL;
}

/* The loader, the launcher's libraries, and the runtime and the front that they bring. */
static bool is_added_apart(const char *path) {
    return starts_with(base_name(path), "ld-linux") ||
           (strstr(path, "/cudart-lite/") &&
            (strstr(path, "/preload/") || strstr(path, "/front/")));
}

static void note_libraries(Needs *needs, Libraries more) {
    for (size_t i = 0; i < more.paths.count; i++) {
        const char *path = more.paths.items[i];
        if (!strchr(path, '/') || is_added_apart(path) || is_left_to_host(needs, path) ||
            contains(&needs->libraries.names, more.names.items[i]))
            continue;
        append(&needs->libraries.names, more.names.items[i]);
        append(&needs->libraries.paths, path);
        if (strcmp(base_name(path), "libc.so.6") == 0 && !needs->folder)
            needs->folder = folder_of(path);
    }
    for (size_t i = 0; i < more.missing.count; i++)
        if (!is_left_to_host(needs, more.missing.items[i]))
            append(&needs->libraries.missing, more.missing.items[i]);
}

static void note_needs_of(Needs *needs, const char *file) {
    survey_file(file, &needs->survey);
    note_libraries(needs, trace_libraries(file, "LD_PRELOAD="));
}

/* A library is also found by its bare name. */
static void note_extra_file(Needs *needs, const char *path) {
    ElfFile file;
    Libraries itself = {0};
    if (is_left_to_host(needs, path)) {
        fprintf(stderr, "cudart-lite: leaving out %s, since the driver must come from the host\n",
                printable(path));
        return;
    }
    const bool is_elf = begins_with(path, ELFMAG) && elf_open(path, &file) == ELF_READ;
    if (is_elf && file.needed.count > 0)
        note_needs_of(needs, path);
    if (!is_elf || is_added_apart(path) || file.header.e_type != ET_DYN ||
        (file.interpreter && !strstr(base_name(path), ".so"))) {
        append(&needs->data_files, path);
        return;
    }
    append(&itself.names, strchr(path, '/') ? path : format("./%s", path));
    itself.paths = itself.names;
    note_libraries(needs, itself);
}

static int by_name(const FTSENT **one, const FTSENT **other) {
    return strcmp((*one)->fts_name, (*other)->fts_name);
}

/* Links are followed, since they may lead out of the folder. */
static void note_extra_files(Needs *needs, const char *path, const char *workspace) {
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_name);
    if (!walk)
        give_up_on("read", path);
    for (FTSENT *entry = NULL; (entry = fts_read(walk));) {
        const char *name = format("%s", entry->fts_path);
        const int kind = entry->fts_info;
        stop_if_interrupted();
        errno = kind == FTS_DC ? ELOOP : kind == FTS_SLNONE ? ENOENT : entry->fts_errno;
        if (errno != 0)
            give_up_on("read", name);
        if (kind == FTS_D && is_same_file(workspace, entry->fts_statp))
            fts_set(walk, entry, FTS_SKIP);
        else if (kind == FTS_D)
            append(&needs->data_folders, name);
        else if (kind == FTS_F)
            note_extra_file(needs, name);
        else if (kind != FTS_DP)
            append(&needs->data_files, name);
    }
    if (errno != 0)
        give_up_on("read", path);
    fts_close(walk);
}

/* cuDNN's engines open these by name, and cuDNN aborts if it misses one. */
static void note_needs_of_cudnn(Needs *needs, const char *engines) {
    static const char *const OPENED[] = {"libcublasLt.so.12", "libcublasLt.so.13", "libnvrtc.so.12",
                                         "libnvrtc.so.13"};
    ElfFile file;
    if (elf_open(engines, &file) != ELF_READ)
        return;
    for (size_t i = 0; i < sizeof OPENED / sizeof *OPENED; i++) {
        if (!elf_mentions(&file, OPENED[i]))
            continue;
        note_libraries(needs, trace_libraries(engines, format("LD_PRELOAD=%s", OPENED[i])));
        if (!contains(&needs->libraries.names, OPENED[i]))
            append(&needs->libraries.missing, OPENED[i]);
    }
}

/* These libraries open others, which lie beside them, only when they are first used. */
static void note_companions(Needs *needs) {
    static const struct {
        const char *library, *companions;
    } KNOWN[] = {{"libnvrtc.so", "libnvrtc-builtins.so.*"},
                 {"libnvrtc.alt.so", "libnvrtc-builtins.alt.so.*"},
                 {"libcudnn.so", "libcudnn_*.so.[0-9]"}};
    for (size_t i = 0; i < needs->libraries.paths.count; i++) {
        const char *path = needs->libraries.paths.items[i];
        if (starts_with(base_name(path), "libcudnn_engines_precompiled.so"))
            note_needs_of_cudnn(needs, path);
        for (size_t known = 0; known < sizeof KNOWN / sizeof *KNOWN; known++) {
            if (!starts_with(base_name(path), KNOWN[known].library))
                continue;
            Libraries more = {.paths = files_matching(folder_of(path), KNOWN[known].companions)};
            if (more.paths.count == 0)
                give_up(format("%s opens %s, which is not beside it; --from-run finds it", path,
                               KNOWN[known].companions));
            for (size_t file = 0; file < more.paths.count; file++) {
                append(&more.names, base_name(more.paths.items[file]));
                note_needs_of(needs, more.paths.items[file]);
            }
            note_libraries(needs, more);
        }
    }
}

static void note_trial_run(Needs *needs, const Options *options, const char *workspace) {
    const size_t before = needs->libraries.names.count;
    note_libraries(needs, libraries_of_run(options, workspace));
    for (size_t i = before; i < needs->libraries.names.count; i++) {
        needs->opens_by_absolute_path |= *needs->libraries.names.items[i] == '/';
        survey_file(needs->libraries.paths.items[i], &needs->survey);
    }
    /* That is a library without needs of its own, and not a static program. */
    needs->survey.foreign_loader = false;
}

void find_needs(Needs *needs, const Options *options, const char *workspace) {
    const char *name = options->operands[0];
    ElfFile file;
    needs->program = find_program(name) ? find_program(name) : name;
    if (access(needs->program, R_OK) != 0)
        give_up_on("read", name);
    if (python_behind(needs->program))
        give_up(format("%s needs Python's own files and packages; use a Dockerfile, as in "
                       "packaging/Containerfile.python and docs/containers.md",
                       name));
    needs->capabilities = split("compute,utility", ',');
    remove_launcher_entries(environ);
    needs->loader = elf_open(needs->program, &file) == ELF_READ ? file.interpreter : NULL;
    if (needs->loader)
        note_needs_of(needs, needs->program);
    if (!needs->folder)
        give_up(format("%s is not a dynamically linked program for this machine's glibc", name));
    for (size_t i = 0; i < options->extra_files.count; i++)
        note_extra_files(needs, options->extra_files.items[i], workspace);
    if (options->from_run)
        note_trial_run(needs, options, workspace);
    else
        note_companions(needs);
}
