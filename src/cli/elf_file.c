#include "cli/elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __aarch64__
#define OUR_MACHINE EM_AARCH64
#else
#define OUR_MACHINE EM_X86_64
#endif

enum {
    VERSION_INDEXES = 0x8000
};

/* Offsets in the file; 0 for a table that is absent. */
typedef struct {
    const ElfFile *file;
    size_t strings, symbols, symbol_versions, needed_versions, hash, gnu_hash;
    bool damaged;
} Tables;

/* Copies the data out, because a damaged file may have misaligned structures. */
static bool read_at(const ElfFile *file, size_t offset, void *to, size_t size) {
    memset(to, 0, size);
    if (offset > file->size || size > file->size - offset)
        return false;
    memcpy(to, file->bytes + offset, size);
    return true;
}

static bool take(Tables *tables, size_t offset, void *to, size_t size) {
    tables->damaged |= !read_at(tables->file, offset, to, size);
    return !tables->damaged;
}

static uint32_t word_at(Tables *tables, size_t table, size_t index) {
    uint32_t word = 0;
    take(tables, table + index * sizeof word, &word, sizeof word);
    return word;
}

static const char *string_at(Tables *tables, size_t offset) {
    const ElfFile *file = tables->file;
    if (offset < file->size && memchr(file->bytes + offset, 0, file->size - offset))
        return (const char *)file->bytes + offset;
    tables->damaged = true;
    return "";
}

/* Returns false unless both the program header and its segment lie within the file. */
static bool segment(const ElfFile *file, size_t index, Elf64_Phdr *entry) {
    return read_at(file, file->header.e_phoff + index * sizeof *entry, entry, sizeof *entry) &&
           (entry->p_filesz == 0 ||
            (entry->p_offset <= file->size && entry->p_filesz <= file->size - entry->p_offset));
}

static size_t offset_of(Tables *tables, Elf64_Addr address) {
    Elf64_Phdr entry;
    for (size_t i = 0; i < tables->file->header.e_phnum; i++)
        if (segment(tables->file, i, &entry) && entry.p_type == PT_LOAD &&
            address - entry.p_vaddr < entry.p_filesz)
            return entry.p_offset + (address - entry.p_vaddr);
    tables->damaged = true;
    return 0;
}

static void read_dynamic(Tables *tables, size_t start, List *needed) {
    Elf64_Dyn entry;
    const struct {
        Elf64_Sxword tag;
        size_t *table;
    } wanted[] = {{DT_STRTAB, &tables->strings},
                  {DT_SYMTAB, &tables->symbols},
                  {DT_VERSYM, &tables->symbol_versions},
                  {DT_VERNEED, &tables->needed_versions},
                  {DT_HASH, &tables->hash},
                  {DT_GNU_HASH, &tables->gnu_hash}};
    for (size_t at = start; take(tables, at, &entry, sizeof entry) && entry.d_tag;
         at += sizeof entry)
        for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
            if (entry.d_tag == wanted[i].tag)
                *wanted[i].table = offset_of(tables, entry.d_un.d_ptr);
    for (size_t at = start; take(tables, at, &entry, sizeof entry) && entry.d_tag;
         at += sizeof entry)
        if (entry.d_tag == DT_NEEDED)
            append(needed, string_at(tables, tables->strings + entry.d_un.d_val));
}

/* ELF records the number of dynamic symbols only in a hash table. A GNU hash table covers the last
   symbols and marks the end of each chain, so follow the last chain to its end. */
static size_t count_symbols(Tables *tables) {
    if (!tables->gnu_hash)
        return tables->hash ? word_at(tables, tables->hash, 1) : 0;
    const size_t bucket_count = word_at(tables, tables->gnu_hash, 0);
    const size_t first_hashed = word_at(tables, tables->gnu_hash, 1);
    const size_t buckets = 4 + 2 * (size_t)word_at(tables, tables->gnu_hash, 2);
    size_t last = 0;
    for (size_t i = 0; i < bucket_count && !tables->damaged; i++) {
        const size_t first = word_at(tables, tables->gnu_hash, buckets + i);
        last = first > last ? first : last;
    }
    if (last >= first_hashed && last > 0) {
        while (!(word_at(tables, tables->gnu_hash, buckets + bucket_count + last - first_hashed) &
                 1) &&
               !tables->damaged)
            last++;
        return last + 1;
    }
    /* With no exports the hash table is empty. Use the distance to the next table instead: linkers
       put the strings or the symbol versions right after the symbols. */
    const size_t next =
        tables->symbol_versions > tables->symbols && tables->symbol_versions < tables->strings
            ? tables->symbol_versions
            : tables->strings;
    return next > tables->symbols ? (next - tables->symbols) / sizeof(Elf64_Sym) : first_hashed;
}

static void read_versions(Tables *tables, const char **by_index) {
    size_t count = 0;
    Elf64_Verneed library = {.vn_next = tables->needed_versions != 0};
    Elf64_Vernaux version;
    for (size_t at = tables->needed_versions;
         library.vn_next && take(tables, at, &library, sizeof library); at += library.vn_next) {
        size_t next = at + library.vn_aux;
        for (int i = 0; i < library.vn_cnt && take(tables, next, &version, sizeof version); i++) {
            by_index[version.vna_other % VERSION_INDEXES] =
                string_at(tables, tables->strings + version.vna_name);
            tables->damaged |= ++count > VERSION_INDEXES;
            next += version.vna_next;
        }
    }
}

static void read_symbols(Tables *tables, const char *const *versions, ElfFile *file) {
    Elf64_Sym symbol;
    const size_t count = tables->symbols ? count_symbols(tables) : 0;
    for (size_t i = 1;
         i < count && take(tables, tables->symbols + i * sizeof symbol, &symbol, sizeof symbol);
         i++) {
        const char *name = string_at(tables, tables->strings + symbol.st_name);
        Elf64_Half index = 0;
        file->imports_dlopen |= strcmp(name, "dlopen") == 0;
        if (!starts_with(name, "cuda") && !starts_with(name, "__cuda"))
            continue;
        if (symbol.st_shndx != SHN_UNDEF) {
            append(&file->exports, name);
            continue;
        }
        if (tables->symbol_versions)
            take(tables, tables->symbol_versions + i * sizeof index, &index, sizeof index);
        const char *version = versions[index % VERSION_INDEXES];
        append(&file->imports, name);
        append(&file->import_versions, version ? version : "");
    }
}

ElfResult elf_parse(const unsigned char *bytes, size_t size, ElfFile *file) {
    const char *versions[VERSION_INDEXES] = {0};
    Tables tables = {.file = file};
    Elf64_Phdr entry;
    *file = (ElfFile){.bytes = bytes, .size = size};
    if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return ELF_NOT_ELF;
    if (!read_at(file, 0, &file->header, sizeof file->header))
        return ELF_DAMAGED;
    const Elf64_Ehdr *header = &file->header;
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != OUR_MACHINE)
        return ELF_FOREIGN;
    if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return ELF_NOT_ELF;
    size_t dynamic = 0;
    for (size_t i = 0; i < header->e_phnum; i++) {
        if (!segment(file, i, &entry))
            return ELF_DAMAGED;
        if (entry.p_type == PT_INTERP)
            file->interpreter = string_at(&tables, entry.p_offset);
        if (entry.p_type == PT_DYNAMIC)
            dynamic = entry.p_offset;
    }
    if (dynamic)
        read_dynamic(&tables, dynamic, &file->needed);
    read_versions(&tables, versions);
    read_symbols(&tables, versions, file);
    return tables.damaged || header->e_phnum == 0 ? ELF_DAMAGED : ELF_READ;
}

ElfResult elf_open(const char *path, ElfFile *file) {
    struct stat facts;
    *file = (ElfFile){0};
    /* Without O_NONBLOCK, opening a FIFO would hang. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return ELF_UNREADABLE;
    const bool has_bytes =
        fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size;
    void *bytes =
        has_bytes ? mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    close(descriptor);
    if (bytes == MAP_FAILED)
        return ELF_UNREADABLE;
    return bytes ? elf_parse(bytes, (size_t)facts.st_size, file) : ELF_NOT_ELF;
}

bool elf_mentions(const ElfFile *file, const char *text) {
    Elf64_Phdr entry;
    for (size_t i = 0; i < file->header.e_phnum; i++)
        if (segment(file, i, &entry) && entry.p_type == PT_LOAD && !(entry.p_flags & PF_W) &&
            entry.p_filesz &&
            memmem(file->bytes + entry.p_offset, entry.p_filesz, text, strlen(text)))
            return true;
    return false;
}

const char *elf_complaint(ElfResult result) {
    switch (result) {
    case ELF_UNREADABLE:
        return format("cannot be read: %s", strerror(errno));
    case ELF_FOREIGN:
        return "is for another kind of processor";
    case ELF_DAMAGED:
        return "is truncated or damaged";
    default:
        return "is not an ELF program or shared library";
    }
}
