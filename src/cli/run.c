/* cudart-lite run: starts a program with our library preloaded. LD_LIBRARY_PATH alone would not
   do, because an RPATH is searched first. */
#include "fitness.h"
#include "installation.h"
#include "options.h"
#include "os/settings.h"
#include "process.h"
#include "python.h"
#include "status.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void add_to(const char *variable, const char *item, bool first) {
    const char *old = getenv(variable);
    const List items = split(old, ':');
    if (first ? items.count && strcmp(items.items[0], item) == 0 : contains(&items, item))
        return;
    if (old && *old)
        item = first ? format("%s:%s", item, old) : format("%s:%s", old, item);
    setenv(variable, item, 1);
}

/* Returns NULL on success, or the reason for failing. */
static const char *preload(const char *library, const Survey *survey) {
    const char *preloaded = getenv("LD_PRELOAD");
    const bool has_runtime = preloaded && strstr(preloaded, "libcudart.");
    if (strpbrk(library, ":;$"))
        return format("cannot load %s, as the loader takes no path with : ; or $ in it", library);
    /* For dlopen("libcudart.so"), and for a path with spaces, which LD_PRELOAD would split. */
    add_to("LD_LIBRARY_PATH", folder_of(library), true);
    /* Other preloads stay in front, so that they can hook our calls, unless one is a runtime. */
    add_to("LD_PRELOAD", strchr(library, ' ') ? base_name(library) : library, has_runtime);
    /* AddressSanitizer aborts unless it is loaded first. We define no malloc, so this is safe. */
    if (survey->address_sanitizer)
        add_to("ASAN_OPTIONS", "verify_asan_link_order=0", true);
    return NULL;
}

static bool changes_identity(const char *program) {
    struct stat facts;
    return stat(program, &facts) == 0 && ((facts.st_mode & S_ISUID && facts.st_uid != getuid()) ||
                                          (facts.st_mode & S_ISGID && facts.st_gid != getgid()));
}

/* Returns NULL on success, or the reason why the program cannot use cudart-lite. */
static const char *prepare(const char *program, int major, bool *preloaded_anyway) {
    static Survey survey;
    const char *python = python_behind(program);
    const ElfResult result = survey_file(python ? python : program, &survey);
    if (result == ELF_FOREIGN)
        return elf_complaint(result);
    if (changes_identity(program))
        return "is set-uid or set-gid, so the loader would ignore cudart-lite";
    if (python)
        survey_packages(ask_for_search_path(python), &survey);
    major = major ? major : only_major(&survey);
    const Obstacle obstacle = find_obstacle(&survey, major);
    if (!obstacle.code && major != 0)
        return preload(our_library(major), &survey);
    if (obstacle.code && major != 0 && strcmp(obstacle.code, "static_runtime") == 0)
        *preloaded_anyway = !preload(our_library(major), &survey);
    return obstacle.reason;
}

int run(const Options *options) {
    const char *name = options->operands[0];
    const char *program = disable_setting() ? NULL : find_program(name);
    bool preloaded_anyway = false;
    const char *reason = program ? prepare(program, options->major, &preloaded_anyway) : NULL;
    const char *outcome = preloaded_anyway
                              ? ". Only its plug-ins and children will use cudart-lite."
                              : ". Running it without cudart-lite.";
    if (reason)
        fprintf(stderr, "cudart-lite: %s %s%s\n", name, reason, options->require ? "" : outcome);
    if (reason && options->require)
        return STATUS_NOT_RUN;
    execvp(name, options->operands);
    const int error = errno;
    fprintf(stderr, "cudart-lite: cannot run %s: %s\n", name, strerror(error));
    return error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE;
}
