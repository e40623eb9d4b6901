#include "survey.h"

#include "installation.h"
#include "process.h"

#include <stdlib.h>
#include <string.h>

/* Returns the major version in a name such as libcudart.so.13, libcudart.so.11.0 or a wheel's
   libcudart.faf08d9a.so.13, or 0 for any other name. */
static int major_in(const char *name) {
    const char *suffix = strstr(name, ".so.");
    if (!suffix || (!starts_with(name, "libcudart.") && !starts_with(name, "libcudart-")))
        return 0;
    const long major = strtol(suffix + strlen(".so."), NULL, 10);
    return major > 0 && major < MAJORS ? (int)major : 0;
}

void survey_runtime(const char *path, Survey *survey) {
    const int major = major_in(base_name(path));
    const char *file = major ? realpath(path, NULL) : NULL;
    Need *need = &survey->needs[major];
    if (file && !contains(&need->runtimes, file)) {
        need->wanted = true;
        append(&need->runtimes, file);
    }
}

/* Returns true if the file links to a shared CUDA runtime. */
static bool note_needs(const ElfFile *file, Survey *survey) {
    bool links = false;
    for (size_t i = 0; i < file->needed.count; i++) {
        const int major = major_in(base_name(file->needed.items[i]));
        survey->needs[major].wanted = major != 0;
        survey->address_sanitizer |= starts_with(file->needed.items[i], "libasan.") ||
                                     starts_with(file->needed.items[i], "libclang_rt.asan");
        links |= major != 0;
    }
    for (size_t i = 0; i < file->imports.count; i++)
        append(&survey->needs[major_in(file->import_versions.items[i])].imports,
               file->imports.items[i]);
    return links;
}

/* Detects a static runtime by its strings: its symbols may be stripped, but its tables of error
   names and function names remain. */
static void note_static_runtime(const ElfFile *file, Survey *survey) {
    if (contains(&file->exports, "cudaMalloc") || !elf_mentions(file, "cudaErrorCudartUnloading") ||
        !elf_mentions(file, "libcuda.so.1"))
        return;
    survey->carried = elf_mentions(file, "CUDART_LITE_COPY_THREADS") ? STATIC_OURS : STATIC_VENDOR;
    if (elf_mentions(file, "cudaGetDeviceProperties_v2"))
        survey->carried_major = 12;
    else if (elf_mentions(file, "cudaLogsCurrent"))
        survey->carried_major = 13;
}

/* Asks the dynamic loader which libraries it would load, as ldd does. Tracing maps them but runs
   none of their code. It always uses this command's loader, never one that the file names. */
static void survey_libraries(const char *loader, const char *path, Survey *survey) {
    const char *const command[] = {loader, realpath(path, NULL), NULL};
    const List lines = output_of(command, "LD_TRACE_LOADED_OBJECTS=1", '\n');
    for (size_t i = 0; i < lines.count; i++) {
        ElfFile library;
        const char *start = strstr(lines.items[i], " => ");
        const char *end = strrchr(lines.items[i], '(');
        start = start ? start + strlen(" => ") : lines.items[i] + (*lines.items[i] == '\t');
        if (!end || end <= start)
            continue;
        const char *found = format("%.*s", (int)(end - start - 1), start);
        survey_runtime(found, survey);
        if (elf_open(found, &library) == ELF_READ)
            note_needs(&library, survey);
    }
}

ElfResult survey_file(const char *path, Survey *survey) {
    ElfFile file;
    const ElfResult result = elf_open(path, &file);
    if (result != ELF_READ)
        return result;
    const char *loader = our_loader();
    if (!note_needs(&file, survey))
        note_static_runtime(&file, survey);
    survey_runtime(path, survey);
    if (file.interpreter ? !starts_with(base_name(file.interpreter), "ld-linux")
                         : file.needed.count == 0)
        survey->foreign_loader = true;
    else if (loader)
        survey_libraries(loader, path, survey);
    return ELF_READ;
}

List wanted_majors(const Survey *survey) {
    List majors = {0};
    for (int major = 1; major < MAJORS; major++)
        if (survey->needs[major].wanted)
            append(&majors, format("%d", major));
    return majors;
}

int only_major(const Survey *survey) {
    const List majors = wanted_majors(survey);
    return majors.count == 1 ? (int)strtol(majors.items[0], NULL, 10) : 0;
}
