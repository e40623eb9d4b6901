#include "kernels/origin.h"

#include <link.h>
#include <string.h>

FatbinOrigin fatbin_origin(const FatbinWrapper *wrapper) {
    return wrapper ? (FatbinOrigin){wrapper, *wrapper} : (FatbinOrigin){0};
}

/* Compares inside the loader's callback, where the file cannot be unmapped. */
static int holds_unchanged(struct dl_phdr_info *file, size_t info_size, void *data) {
    const FatbinOrigin *origin = data;
    const ElfW(Addr) start = (ElfW(Addr))origin->wrapper - file->dlpi_addr;
    (void)info_size;
    for (int i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_R) && start >= segment->p_vaddr &&
            start + sizeof(FatbinWrapper) <= segment->p_vaddr + segment->p_memsz)
            return memcmp(origin->wrapper, &origin->as_registered, sizeof(FatbinWrapper)) == 0;
    }
    return 0;
}

bool origin_is_gone(const FatbinOrigin *earlier, const FatbinOrigin *newcomer) {
    return earlier->wrapper == newcomer->wrapper ||
           !dl_iterate_phdr(holds_unchanged, (void *)earlier);
}
