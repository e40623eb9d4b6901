/* Finds the files that a program needs in an image, other than the driver. */
#ifndef IMAGE_NEEDS_H
#define IMAGE_NEEDS_H

#include "cli/options.h"
#include "cli/survey.h"

typedef struct {
    const char *program, *loader;
    const char *folder; /* libc's, which the loader searches by default */
    Survey survey;
    Libraries libraries;
    List data_files, data_folders;
    List capabilities; /* of the driver, for NVIDIA's container toolkit */
    bool opens_by_absolute_path;
} Needs;

/* Gives up if the program cannot go in an image. */
void find_needs(Needs *needs, const Options *options, const char *workspace);

#endif
