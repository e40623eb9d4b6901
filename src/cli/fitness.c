#include "cli/fitness.h"

#include "cli/installation.h"

#include <string.h>

static Obstacle static_runtime(const Survey *survey) {
    const char *library = our_library(survey->carried_major);
    return (Obstacle){
        "static_runtime",
        format("has NVIDIA's runtime linked statically; relink it with NVCC_PREPEND_FLAGS=-L%s",
               library ? folder_of(library) : "PREFIX/lib/cudart-lite/MAJOR")};
}

static Obstacle without_a_major(const Survey *survey) {
    const List majors = wanted_majors(survey);
    if (majors.count > 1)
        return (Obstacle){
            "unclear_major",
            format("could need any of CUDA %s; choose with --cuda 12|13", some_of(&majors))};
    if (survey->carried == STATIC_NONE)
        return (Obstacle){"unclear_major", "shows no sign of a CUDA runtime; if it or a child "
                                           "loads one, say which with --cuda 12|13"};
    return survey->carried == STATIC_VENDOR ? static_runtime(survey) : (Obstacle){0};
}

Obstacle find_obstacle(const Survey *survey, int major) {
    if (major == 0)
        return without_a_major(survey);
    if (!our_library(major))
        return (Obstacle){"unsupported_major",
                          format("needs CUDA %d, which this cudart-lite does not have", major)};
    if (survey->foreign_loader)
        return (Obstacle){"not_glibc",
                          "is not linked dynamically to glibc, which cudart-lite needs"};
    const Need *need = &survey->needs[major];
    List lacking = imports_we_lack(major, &need->imports);
    if (lacking.count)
        return (Obstacle){
            "missing_imports",
            format("imports %s, which cudart-lite lacks; try a later release", some_of(&lacking))};
    /* Any function that we lack would resolve to that runtime, and be mixed with our handles and
       error state. */
    for (size_t i = 0; i < need->runtimes.count; i++) {
        ElfFile runtime;
        elf_open(need->runtimes.items[i], &runtime);
        lacking = names_we_lack(major, &runtime.exports);
        if (lacking.count)
            return (Obstacle){
                "newer_runtime",
                format("uses %s, which exports %s that cudart-lite lacks; try a later release",
                       need->runtimes.items[i], some_of(&lacking))};
    }
    return survey->carried == STATIC_VENDOR && !need->wanted ? static_runtime(survey)
                                                             : (Obstacle){0};
}

static bool is(Obstacle obstacle, const char *code) {
    return obstacle.code && strcmp(obstacle.code, code) == 0;
}

bool spares_children(Obstacle obstacle) {
    return !obstacle.code || is(obstacle, "static_runtime") || is(obstacle, "not_glibc");
}

bool front_overcomes(Obstacle obstacle) {
    return !is(obstacle, "not_glibc");
}
