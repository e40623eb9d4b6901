/* Finds our libraries relative to this executable, so that an installation can be moved. */
#ifndef CLI_INSTALLATION_H
#define CLI_INSTALLATION_H

#include "elf_file.h"

/* Returns NULL if that major version is not installed. */
const char *our_library(int major);
/* Returns those of `names` that our library for that major version does not export. */
List names_we_lack(int major, const List *names);
/* Returns the path of this command's dynamic loader. */
const char *our_loader(void);

#endif
