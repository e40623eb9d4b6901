#include "cli/python.h"
#include "cli/known_packages.h"
#include <stddef.h>

#include "cli/process.h"
#include "preload/runtime_name.h"

#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

static bool is_python(const char *path) {
    const char *name = base_name(path);
    if (!starts_with(name, "python"))
        return false;
    /* Accepts python3.13t, but not python3-config. */
    name += strlen("python");
    return name[strspn(name, "0123456789.td")] == '\0';
}

const char *python_behind(const char *program) {
    /* How pip starts a script whose interpreter has a long path, or one with spaces. */
    static const char THROUGH_SH[] = "#!/bin/sh\n'''exec' ";
    char start[4096] = "";
    if (is_python(program))
        return program;
    const int file = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    const ssize_t length = pread(file, start, sizeof start - 1, 0);
    close(file);
    if (length < 0 || !starts_with(start, "#!"))
        return NULL;
    const bool through_sh = starts_with(start, THROUGH_SH);
    char *line = start + (through_sh ? strlen(THROUGH_SH) : strlen("#!"));
    line[strcspn(line, "\r\n")] = '\0';
    const bool quoted = through_sh && strchr("\"'", *line);
    const List words = split(line, *(quoted ? line : " "));
    for (size_t i = 0; i < words.count; i++)
        if (is_python(words.items[i]))
            return find_program(words.items[i]);
    return NULL;
}

/* The folder's name is escaped, since it may contain glob characters. */
static List files_matching(const char *folder, const char *pattern) {
    List files = {0};
    glob_t found;
    const char *quoted = "";
    for (const char *at = folder; *at; at++)
        quoted = format("%s%s%c", quoted, strchr("*?[\\", *at) ? "\\" : "", *at);
    if (glob(format("%s/%s", quoted, pattern), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            append(&files, found.gl_pathv[i]);
    return files;
}

List ask_for_search_path(const char *interpreter) {
    /* The empty first item separates the paths from anything that Python prints at start-up.
       _exit does not wait for threads that start-up code left running. */
    const char *const command[] = {
        interpreter, "-c",
        "import os, sys; sys.stdout.write('\\0'.join(['', *sys.path, ''])); "
        "sys.stdout.flush(); os._exit(0)",
        NULL};
    return output_of(command, (const char *const[]){NULL}, '\0');
}

List guess_search_path(const char *interpreter) {
    return files_matching(folder_of(interpreter), "../lib/python3*/*-packages");
}

static void note_known_packages(const char *folder, Survey *survey) {
    for (size_t i = 0; i < KNOWN_PACKAGE_COUNT; i++)
        survey->has_package[i] |= files_matching(folder, KNOWN_PACKAGES[i].files).count > 0;
}

void survey_packages(List folders, Survey *survey) {
    /* NVIDIA's wheels, copies bundled in other wheels, and a conda environment. */
    static const char *const PLACES[] = {"nvidia/*/lib", "torch/lib", "*.libs",
                                         "../../../conda-meta/../lib"};
    for (size_t i = 0; i < folders.count; i++) {
        if (!*folders.items[i])
            continue;
        note_known_packages(folders.items[i], survey);
        for (size_t place = 0; place < sizeof PLACES / sizeof *PLACES; place++) {
            const List files =
                files_matching(folders.items[i], format("%s/libcudart*.so.*", PLACES[place]));
            for (size_t file = 0; file < files.count; file++)
                survey_runtime(files.items[file], survey);
        }
        /* PyTorch may be built against a toolkit outside the environment. */
        survey_file(format("%s/torch/lib/libc10_cuda.so", folders.items[i]), survey);
    }
}

const KnownPackage KNOWN_PACKAGES[] = {{"torch", "torch/lib/libc10_cuda.so", false, NULL},
                                       {"cupy", "cupy", true, "asarray"},
                                       {"numba", "numba", true, NULL},
                                       {"cuda-bindings", "cuda/bindings", true, NULL},
                                       {"jax", "jax_plugins/xla_cuda*", true, "every copy"}};
