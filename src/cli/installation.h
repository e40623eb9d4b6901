/* Finds our libraries relative to this executable, so that an installation can be moved. */
#ifndef CLI_INSTALLATION_H
#define CLI_INSTALLATION_H

#include "cli/elf_file.h"

const char *own_file(void);
/* Each returns NULL if that library is not installed. */
const char *our_library(int major);
/* `kind` is "front" or "recorder". */
const char *our_front(const char *kind);
/* Returns those of `names` that our library for that major version does not export. */
List names_we_lack(int major, const List *names);
/* The same, and those that it exports but does not implement. */
List imports_we_lack(int major, const List *imports);
/* Returns the path of this command's dynamic loader. */
const char *our_loader(void);

#endif
