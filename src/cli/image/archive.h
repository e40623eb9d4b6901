/* Writes an OCI image archive, with GNU tar and sha256sum. */
#ifndef IMAGE_ARCHIVE_H
#define IMAGE_ARCHIVE_H

#include "cli/image/contents.h"

#define ARCHIVE_NAME "image.tar"

/* Writes ARCHIVE_NAME in the current folder, which must be the workspace, and returns the image's
   digest. `tag` is NAME:VERSION. */
const char *write_archive(const Contents *contents, char **arguments, const char *tag);

#endif
