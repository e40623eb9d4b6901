/* Finds the files that a program needs in an image, other than the driver. */
#ifndef CLI_IMAGE_NEEDS_H
#define CLI_IMAGE_NEEDS_H

#include "../options.h"
#include "../survey.h"

typedef struct {
    const char *program, *loader;
    const char *folder; /* libc's, which the loader searches by default */
    Survey survey;
    Libraries libraries;
    List data_files;
    bool opens_by_absolute_path;
} Needs;

/* Gives up if the program cannot go in an image. */
void find_needs(Needs *needs, const Options *options, const char *workspace);

#endif
