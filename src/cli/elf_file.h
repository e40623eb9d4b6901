/* Reads an untrusted ELF file's dynamic linking information. Section headers are not used, since
   they may be stripped. */
#ifndef CLI_ELF_FILE_H
#define CLI_ELF_FILE_H

#include "cli/text.h"

#include <elf.h>

typedef enum {
    ELF_READ,
    ELF_UNREADABLE, /* errno says why */
    ELF_NOT_ELF,
    ELF_FOREIGN, /* for another kind of processor */
    ELF_DAMAGED,
} ElfResult;

typedef struct {
    const unsigned char *bytes;
    size_t size;
    Elf64_Ehdr header;
    const char *interpreter; /* NULL if there is no PT_INTERP */
    List needed;             /* DT_NEEDED libraries */
    /* Only CUDA runtime symbols: those that begin with cuda or __cuda. */
    List imports, import_versions, exports;
    bool imports_dlopen;
} ElfFile;

ElfResult elf_open(const char *path, ElfFile *file);
ElfResult elf_parse(const unsigned char *bytes, size_t size, ElfFile *file);
/* Searches the segments that are loaded read-only. */
bool elf_mentions(const ElfFile *file, const char *text);
/* Completes a sentence that begins with the file's name. */
const char *elf_complaint(ElfResult result);

#endif
