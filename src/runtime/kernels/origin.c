#include "runtime/kernels/origin.h"

#include <link.h>
#include <string.h>

typedef struct {
    ElfW(Addr) start, end;
    unsigned long long files_opened, files_closed; /* the dynamic loader's counts at lookup time */
} Segment;

/* Caches the last lookup: one library may register hundreds of fatbins, and be far down the dynamic
   loader's list. */
static Segment last_found;

static bool covers(const Segment *segment, const FatbinWrapper *wrapper) {
    return (ElfW(Addr))wrapper >= segment->start && (ElfW(Addr))(wrapper + 1) <= segment->end;
}

static bool lies_in_last_found(const struct dl_phdr_info *any_file, const FatbinWrapper *wrapper) {
    return any_file->dlpi_adds == last_found.files_opened &&
           any_file->dlpi_subs == last_found.files_closed && covers(&last_found, wrapper);
}

static bool find_segment(const struct dl_phdr_info *file, const FatbinWrapper *wrapper) {
    for (int i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &file->dlpi_phdr[i];
        const ElfW(Addr) start = file->dlpi_addr + header->p_vaddr;
        const Segment segment = {start, start + header->p_memsz, file->dlpi_adds, file->dlpi_subs};
        if (header->p_type == PT_LOAD && (header->p_flags & PF_R) && covers(&segment, wrapper)) {
            last_found = segment;
            return true;
        }
    }
    return false;
}

/* Compares inside the dl_iterate_phdr callback, during which no library can be unmapped. */
static int holds_unchanged(struct dl_phdr_info *file, size_t info_size, void *data) {
    const FatbinOrigin *origin = data;
    (void)info_size;
    return (lies_in_last_found(file, origin->wrapper) || find_segment(file, origin->wrapper)) &&
           memcmp(origin->wrapper, &origin->as_registered, sizeof(FatbinWrapper)) == 0;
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
