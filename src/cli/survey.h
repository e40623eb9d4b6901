/* Finds what a program and its libraries need from a CUDA runtime, without running them. */
#ifndef CLI_SURVEY_H
#define CLI_SURVEY_H

#include "cli/elf_file.h"
#include "cli/known_packages.h"
#include "preload/runtime_name.h"

typedef struct {
    bool wanted;
    List imports;
    List runtimes; /* the runtime libraries that it would load without cudart-lite */
} Need;

typedef enum {
    STATIC_NONE,
    STATIC_VENDOR,
    STATIC_OURS
} StaticRuntime;

typedef struct {
    Need needs[MAJORS];
    StaticRuntime carried; /* linked statically into the file itself */
    int carried_major;     /* 0 if unknown */
    bool foreign_loader;   /* the loader is absent or not glibc's, so nothing can be preloaded */
    bool links_renamed_runtime; /* the file itself needs a copy under another name */
    bool links_driver;          /* the file or one of its libraries needs libcuda */
    bool has_package[KNOWN_PACKAGE_COUNT];
} Survey;

typedef struct {
    List names, paths; /* how each library is asked for, and where it is */
    List missing;
} Libraries;

ElfResult survey_file(const char *path, Survey *survey);
/* Reads only what the file itself names. That takes no further process. */
ElfResult survey_header(const char *path, Survey *survey);
/* Returns the libraries that the file would load, as ldd does. `setting` is an extra
   NAME=VALUE for the loader, or NULL. */
Libraries trace_libraries(const char *path, const char *setting);
/* Records `path` as a CUDA runtime if its file name is that of one. */
void survey_runtime(const char *path, Survey *survey);
/* Returns the major versions that are needed, as strings. */
List wanted_majors(const Survey *survey);
/* Returns the major version that is needed, or 0 unless there is exactly one. */
int only_major(const Survey *survey);

#endif
