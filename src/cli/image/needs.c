#include "cli/image/needs.h"

#include "cli/image/trial_run.h"
#include "cli/image/workspace.h"
#include "cli/process.h"
#include "cli/quoting.h"
#include "preload/entries.h"
#include "preload/runtime_name.h"

#include <string.h>
#include <unistd.h>

static bool belongs_to_driver(const char *name) {
    name = base_name(name);
    return starts_with(name, "libcuda.so") || starts_with(name, "libnvidia-") ||
           starts_with(name, "libcudadebugger.");
}

/* The launcher's libraries, and the runtime and the front that they bring. */
static bool is_from_launcher(const char *path) {
    return strstr(path, "/cudart-lite/") && (strstr(path, "/preload/") || strstr(path, "/front/"));
}

static void note_libraries(Needs *needs, Libraries more) {
    for (size_t i = 0; i < more.paths.count; i++) {
        const char *path = more.paths.items[i];
        if (!strchr(path, '/') || starts_with(base_name(path), "ld-linux") ||
            belongs_to_driver(path) || is_from_launcher(path) ||
            contains(&needs->libraries.names, more.names.items[i]))
            continue;
        append(&needs->libraries.names, more.names.items[i]);
        append(&needs->libraries.paths, path);
        if (strcmp(base_name(path), "libc.so.6") == 0 && !needs->folder)
            needs->folder = folder_of(path);
    }
    for (size_t i = 0; i < more.missing.count; i++)
        if (!belongs_to_driver(more.missing.items[i]))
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
    if (belongs_to_driver(path)) {
        fprintf(stderr, "cudart-lite: leaving out %s, since the driver must come from the host\n",
                printable(path));
        return;
    }
    const bool is_elf = elf_open(path, &file) == ELF_READ;
    if (is_elf && file.needed.count > 0)
        note_needs_of(needs, path);
    if (!is_elf || (file.interpreter && !strstr(base_name(path), ".so"))) {
        append(&needs->data_files, path);
        return;
    }
    append(&itself.names, strchr(path, '/') ? path : format("./%s", path));
    itself.paths = itself.names;
    note_libraries(needs, itself);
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
    remove_launcher_entries(environ);
    needs->loader = elf_open(needs->program, &file) == ELF_READ ? file.interpreter : NULL;
    if (needs->loader)
        note_needs_of(needs, needs->program);
    if (!needs->folder)
        give_up(format("%s is not a dynamically linked program for this machine's glibc", name));
    for (size_t i = 0; i < options->extra_files.count; i++)
        note_extra_file(needs, options->extra_files.items[i]);
    if (options->from_run)
        note_trial_run(needs, options, workspace);
}
