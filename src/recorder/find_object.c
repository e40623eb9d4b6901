/* A release is linked to glibc 2.17, but its compiler's unwinder calls a function of glibc 2.35. */
#include <link.h>
#include <stdbool.h>
#include <stddef.h>

#if !__GLIBC_PREREQ(2, 35)

/* The start of glibc's struct dl_find_object. The unwinder reads only the last field. */
typedef struct {
    unsigned long long flags;
    void *map_start, *map_end, *link_map, *eh_frame;
} FoundObject;

typedef struct {
    ElfW(Addr) address;
    void *eh_frame;
} Search;

static int visit(struct dl_phdr_info *file, size_t size, void *data) {
    Search *search = data;
    bool holds_address = false;
    (void)size;
    search->eh_frame = NULL;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++) {
        const ElfW(Addr) start = file->dlpi_addr + part->p_vaddr;
        holds_address |= part->p_type == PT_LOAD && search->address - start < part->p_memsz;
        if (part->p_type == PT_GNU_EH_FRAME)
            search->eh_frame = (void *)start;
    }
    return holds_address;
}

int _dl_find_object(void *address, FoundObject *result);
int _dl_find_object(void *address, FoundObject *result) {
    Search search = {(ElfW(Addr))address, NULL};
    const bool found = dl_iterate_phdr(visit, &search) && search.eh_frame;
    *result = (FoundObject){.eh_frame = search.eh_frame};
    return found ? 0 : -1;
}

#endif
