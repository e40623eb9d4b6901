/* What a program, with the libraries that it loads, asks of a CUDA runtime. Nothing is run. */
#ifndef CLI_SURVEY_H
#define CLI_SURVEY_H

#include "elf_file.h"

enum {
    MAJORS = 100
};

typedef struct {
    bool wanted;
    List imports;
    List runtimes; /* the files that would answer without us */
} Need;

typedef enum {
    STATIC_NONE,
    STATIC_VENDOR,
    STATIC_OURS
} StaticRuntime;

typedef struct {
    Need needs[MAJORS];
    StaticRuntime carried; /* by the file itself */
    int carried_major;     /* 0 if unknown */
    bool foreign_loader;   /* not glibc's, or none, so that nothing can be preloaded */
    bool address_sanitizer;
} Survey;

ElfResult survey_file(const char *path, Survey *survey);
/* Takes note of a copy of the runtime, if that is what the name says. */
void survey_runtime(const char *path, Survey *survey);
/* The majors that are wanted, as text. */
List wanted_majors(const Survey *survey);
/* 0 unless exactly one is wanted. */
int only_major(const Survey *survey);

#endif
