/* Where our libraries are. They are found from the command's own file, so a prefix can move. */
#ifndef CLI_INSTALLATION_H
#define CLI_INSTALLATION_H

#include "elf_file.h"

/* Null for a major that is not installed. */
const char *our_library(int major);
/* The names that our library of that major does not export. */
List names_we_lack(int major, const List *names);
/* The loader that runs this command. */
const char *our_loader(void);

#endif
