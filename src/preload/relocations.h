/* Reads the dynamic section of a loaded file. It calls nothing, so that it can run before glibc and
   the sanitizers have started. */
#ifndef PRELOAD_RELOCATIONS_H
#define PRELOAD_RELOCATIONS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const Elf64_Rela *start, *end;
} Relocations;

typedef struct {
    const Elf64_Dyn *entries;
    const char *names;
    const Elf64_Sym *symbols;
    Relocations of_data, of_calls; /* without those that need no symbol, where they are counted */
} Dynamic;

static inline uintptr_t dynamic_value(const Elf64_Dyn *entry, Elf64_Sxword tag) {
    while (entry->d_tag && entry->d_tag != tag)
        entry++;
    return entry->d_tag ? entry->d_un.d_val : 0;
}

/* The loader leaves an address relative if the section is read-only. */
static inline uintptr_t dynamic_address(const Elf64_Dyn *entries, Elf64_Sxword tag,
                                        uintptr_t base) {
    const uintptr_t address = dynamic_value(entries, tag);
    return address < base ? address + base : address;
}

static inline Dynamic read_dynamic(const Elf64_Dyn *entries, uintptr_t base) {
    const uintptr_t data = dynamic_address(entries, DT_RELA, base);
    const uintptr_t calls = dynamic_address(entries, DT_JMPREL, base);
    return (Dynamic){
        entries,
        (const char *)dynamic_address(entries, DT_STRTAB, base),
        (const Elf64_Sym *)dynamic_address(entries, DT_SYMTAB, base),
        {(const Elf64_Rela *)(data + dynamic_value(entries, DT_RELACOUNT) * sizeof(Elf64_Rela)),
         (const Elf64_Rela *)(data + dynamic_value(entries, DT_RELASZ))},
        {(const Elf64_Rela *)calls,
         (const Elf64_Rela *)(calls + dynamic_value(entries, DT_PLTRELSZ))}};
}

static inline const Elf64_Sym *symbol_of(const Dynamic *dynamic, const Elf64_Rela *relocation) {
    return &dynamic->symbols[ELF64_R_SYM(relocation->r_info)];
}

static inline const Elf64_Phdr *segment_of(const struct dl_phdr_info *file, Elf64_Word type) {
    for (int i = 0; i < file->dlpi_phnum; i++)
        if (file->dlpi_phdr[i].p_type == type)
            return &file->dlpi_phdr[i];
    return NULL;
}

static inline bool begins(const char *text, const char *start) {
    while (*start && *text == *start)
        text++, start++;
    return !*start;
}

#endif
