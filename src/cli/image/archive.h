/* Writes an OCI image archive, with GNU tar and sha256sum. */
#ifndef CLI_IMAGE_ARCHIVE_H
#define CLI_IMAGE_ARCHIVE_H

#include "contents.h"

#define ARCHIVE_NAME "image.tar"

/* Writes ARCHIVE_NAME in the current folder, which must be the workspace, and returns the image's
   digest. `tag` is NAME:VERSION. */
const char *write_archive(const Contents *contents, char **arguments, const char *tag);

#endif
