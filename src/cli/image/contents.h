/* Decides what an image holds, and how it starts. */
#ifndef IMAGE_CONTENTS_H
#define IMAGE_CONTENTS_H

#include "cli/image/parts.h"
#include "cli/options.h"

typedef struct {
    Parts parts;
    List entry_point, variables;
    const char *served_by; /* for people */
} Contents;

/* Gives up if something is missing. */
Contents choose_contents(const Options *options, const char *workspace);

#endif
