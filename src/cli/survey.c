#include "cli/survey.h"

#include "cli/installation.h"
#include "cli/process.h"

#include <stdlib.h>
#include <string.h>

void survey_runtime(const char *path, Survey *survey) {
    const int major = runtime_major(path);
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
        const int major = runtime_major(file->needed.items[i]);
        survey->needs[major].wanted = major != 0;
        survey->links_driver |= starts_with(file->needed.items[i], "libcuda.so");
        links |= major != 0;
    }
    for (size_t i = 0; i < file->imports.count; i++)
        append(&survey->needs[runtime_major(file->import_versions.items[i])].imports,
               file->imports.items[i]);
    return links;
}

static bool links_renamed_runtime(const ElfFile *file) {
    for (size_t i = 0; i < file->needed.count; i++) {
        const int major = runtime_major(file->needed.items[i]);
        if (major && strcmp(file->needed.items[i], format("libcudart.so.%d", major)) != 0)
            return true;
    }
    return false;
}

/* A static runtime's symbols may be stripped, but it must open the driver, and its tables remain:
   those of error names, error texts and driver functions. Bindings and tools have only some. */
static bool has_runtime_tables(const ElfFile *file) {
    static const char *const TEXTS[] = {"cudaErrorCudartUnloading", "cudaErrorInsufficientDriver",
                                        "unrecognized error code",  "libcuda.so.1",
                                        "cuDevicePrimaryCtxRetain", "cuGetExportTable"};
    if (!file->imports_dlopen && file->needed.count > 0)
        return false;
    for (size_t i = 0; i < sizeof TEXTS / sizeof *TEXTS; i++)
        if (!elf_mentions(file, TEXTS[i]))
            return false;
    return true;
}

static void note_static_runtime(const ElfFile *file, Survey *survey) {
    if (contains(&file->exports, "cudaMalloc") || !has_runtime_tables(file))
        return;
    survey->carried = elf_mentions(file, "CUDART_LITE_COPY_THREADS") ? STATIC_OURS : STATIC_VENDOR;
    if (elf_mentions(file, "cudaGetDeviceProperties_v2"))
        survey->carried_major = 12;
    else if (elf_mentions(file, "cudaLogsCurrent"))
        survey->carried_major = 13;
}

/* Tracing maps the libraries but runs none of their code. It always uses this command's loader,
   never one that the file names. */
Libraries trace_libraries(const char *path, const char *setting) {
    Libraries found = {0};
    const char *const command[] = {our_loader(), realpath(path, NULL), NULL};
    const char *const settings[] = {"LD_TRACE_LOADED_OBJECTS=1", setting, NULL};
    const List lines = command[0] ? output_of(command, settings, '\n') : (List){0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *name = lines.items[i] + (*lines.items[i] == '\t');
        const char *arrow = strstr(name, " => ");
        const char *start = arrow ? arrow + strlen(" => ") : name;
        const char *end = strrchr(start, '(');
        if (arrow && strcmp(start, "not found") == 0) {
            append(&found.missing, format("%.*s", (int)(arrow - name), name));
        } else if (end && end > start) {
            append(&found.names, format("%.*s", (int)((arrow ? arrow : end - 1) - name), name));
            append(&found.paths, format("%.*s", (int)(end - start - 1), start));
        }
    }
    return found;
}

static void survey_libraries(const char *path, Survey *survey) {
    const List paths = trace_libraries(path, NULL).paths;
    for (size_t i = 0; i < paths.count; i++) {
        ElfFile library;
        survey_runtime(paths.items[i], survey);
        if (elf_open(paths.items[i], &library) == ELF_READ)
            note_needs(&library, survey);
    }
}

static ElfResult survey_elf(const char *path, bool in_depth, Survey *survey) {
    ElfFile file;
    const ElfResult result = elf_open(path, &file);
    if (result != ELF_READ)
        return result;
    if (!note_needs(&file, survey) && in_depth)
        note_static_runtime(&file, survey);
    survey_runtime(path, survey);
    survey->links_renamed_runtime |= file.interpreter && links_renamed_runtime(&file);
    if (file.interpreter ? !starts_with(base_name(file.interpreter), "ld-linux")
                         : file.needed.count == 0)
        survey->foreign_loader = true;
    else if (in_depth)
        survey_libraries(path, survey);
    return ELF_READ;
}

ElfResult survey_file(const char *path, Survey *survey) {
    return survey_elf(path, true, survey);
}

ElfResult survey_header(const char *path, Survey *survey) {
    return survey_elf(path, false, survey);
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
