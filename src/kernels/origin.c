#include "kernels/origin.h"

#include <link.h>
#include <string.h>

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

static bool lies_in_a_file(const FatbinOrigin *origin) {
    return dl_iterate_phdr(holds_unchanged, (void *)origin) != 0;
}

FatbinOrigin fatbin_origin(const FatbinWrapper *wrapper) {
    if (!wrapper)
        return (FatbinOrigin){0};
    FatbinOrigin origin = {.wrapper = wrapper, .as_registered = *wrapper};
    origin.came_from_a_file = lies_in_a_file(&origin);
    return origin;
}

bool origin_is_gone(const FatbinOrigin *earlier, const FatbinOrigin *newcomer) {
    return earlier->wrapper == newcomer->wrapper ||
           (earlier->came_from_a_file && !lies_in_a_file(earlier));
}
