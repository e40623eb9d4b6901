/* cudart-lite path: prints the folder of the runtime library. */
#include "installation.h"
#include "options.h"
#include "status.h"

#include <stdio.h>

int print_path(const Options *options) {
    const int major = options->major ? options->major : 13;
    const char *library = our_library(major);
    if (library)
        puts(folder_of(library));
    else
        fprintf(stderr, "cudart-lite: the library for CUDA %d is not installed\n", major);
    return library ? STATUS_HEALTHY : STATUS_UNHEALTHY;
}
