/* Keeps a process to one runtime: opening NVIDIA's by its path, or a renamed copy, opens ours. */
#include "preload/loader.h"
#include "preload/replaced.h"
#include "preload/runtime_name.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char NOWHERE[] = "/nonexistent/" SONAME;

/* A file with no version in its name is a link to one that has, or a copy that lies beside it. */
static bool is_of_our_major(const char *path) {
    char other[PATH_MAX];
    int major = runtime_major(path);
    if (major == 0 && realpath(path, other))
        major = runtime_major(other);
    snprintf(other, sizeof other, "%.*s" SONAME, (int)(base_name(path) - path), path);
    return major ? major == MAJOR : access(other, R_OK) == 0;
}

static const char *redirect_path(const char *path, const char *otherwise) {
    if (access(path, R_OK) != 0 || !is_of_our_major(path))
        return otherwise;
    note_opened_file(path);
    return answering_runtime();
}

/* Some programs abort if they can open two majors, so ours must not appear beside another. */
static const char *redirect_name(const char *name, const void *caller) {
    char path[PATH_MAX];
    const Loaded loaded = examine_loaded_files();
    const bool is_soname = strcmp(name, SONAME) == 0;
    const bool offered = loaded.first_user || !loaded.has_other_major;
    if ((is_soname && offered) || strcmp(name, "libcudart_lite.so") == 0) {
        note_opener(caller);
        return answering_runtime();
    }
    if (find_library(name, file_at(caller), path))
        return redirect_path(path, name);
    if (is_soname)
        return NOWHERE;
    return offered && strcmp(name, "libcudart.so") == 0 ? answering_runtime() : name;
}

/* Not inlined, because a local array in dlopen could prevent its tail call. */
__attribute__((noinline)) static const char *redirect(const char *path, int mode,
                                                      const void *caller) {
    if (!path || strncmp(base_name(path), "libcudart", strlen("libcudart")) != 0)
        return path;
    const char *name = base_name(path);
    if (runtime_major(name) != MAJOR && strcmp(name, "libcudart.so") != 0 &&
        strcmp(name, "libcudart_lite.so") != 0)
        return path;
    /* A tool that first asks whether one is loaded must go on to find its toolkit. */
    if (mode & RTLD_NOLOAD && runtime_major(name) == MAJOR && !runtime_was_asked_for())
        return strcmp(path, SONAME) == 0 ? NOWHERE : path;
    char expanded[PATH_MAX];
    return name == path ? redirect_name(name, caller)
                        : redirect_path(as_meant_by(caller, path, expanded), path);
}

/* This must end in a tail call, because glibc takes RUNPATH and $ORIGIN from the caller. */
__attribute__((visibility("default"), no_profile_instrument_function)) void *
dlopen(const char *file, int mode) {
    return next_dlopen()(redirect(file, mode, __builtin_return_address(0)), mode);
}
