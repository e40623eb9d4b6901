#include "preload/bindings.h"

#include "os/unhooked.h"
#include "preload/loader.h"
#include "preload/open_driver.h"
#include "preload/relocations.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The linker puts these at the start of this library and at the end of its code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _etext[] __attribute__((visibility("hidden")));

typedef struct Binding {
    struct Binding *next;
    void **slot;
    bool is_read_only, is_weak, is_own, is_ordinary_call;
    char *file, *symbol; /* copies, since the file may be closed meanwhile */
} Binding;

static bool is_ours(const void *address) {
    return (uintptr_t)address - (uintptr_t)__ehdr_start <
           (uintptr_t)_etext - (uintptr_t)__ehdr_start;
}

/* Returns NULL for the program, whose libraries are all global, and for a file that has gone. */
static void *hold_file(const char *path) {
    return *path ? next_dlopen()(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

void *private_definition(const void *address, const char *symbol) {
    void *file = hold_file(((struct link_map *)file_at(address))->l_name);
    void *definition = file ? UNHOOKED_DLSYM(file, symbol) : NULL;
    if (file)
        dlclose(file);
    return definition;
}

static uintptr_t page_of(uintptr_t address) {
    return address & -(uintptr_t)getpagesize();
}

static bool is_read_only(const struct dl_phdr_info *file, uintptr_t address) {
    const Elf64_Phdr *part = segment_of(file, PT_GNU_RELRO);
    const uintptr_t start = part ? file->dlpi_addr + part->p_vaddr : 0;
    return part && address >= page_of(start) && address < page_of(start + part->p_memsz);
}

static void collect_from(const struct dl_phdr_info *file, const Dynamic *dynamic, Relocations table,
                         Binding **found) {
    for (const Elf64_Rela *entry = table.start; entry < table.end; entry++) {
        void **slot = (void **)(file->dlpi_addr + entry->r_offset);
        if (!ELF64_R_SYM(entry->r_info) || entry->r_offset % sizeof *slot || !is_ours(*slot))
            continue;
        const Elf64_Sym *symbol = symbol_of(dynamic, entry);
        const char *name = dynamic->names + symbol->st_name;
        const bool is_weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK;
        const bool is_call =
            symbol->st_shndx == SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT;
        Binding *binding = begins(name, "cu") ? malloc(sizeof *binding) : NULL;
        if (!binding)
            continue;
        *binding = (Binding){*found,
                             slot,
                             is_read_only(file, (uintptr_t)slot),
                             is_weak,
                             symbol->st_shndx != SHN_UNDEF,
                             is_call && !is_weak,
                             strdup(file->dlpi_name),
                             strdup(name)};
        *found = binding;
    }
}

/* This holds a lock of the loader, so it only collects. */
static int collect(struct dl_phdr_info *file, size_t size, void *found) {
    const Elf64_Phdr *part = segment_of(file, PT_DYNAMIC);
    (void)size;
    if (!part)
        return 0;
    const Dynamic dynamic =
        read_dynamic((const Elf64_Dyn *)(file->dlpi_addr + part->p_vaddr), file->dlpi_addr);
    collect_from(file, &dynamic, dynamic.of_data, (Binding **)found);
    collect_from(file, &dynamic, dynamic.of_calls, (Binding **)found);
    return 0;
}

/* Two threads must not both open and close one page. */
static void rebind(const Binding *binding, void *definition) {
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    void *page = (void *)page_of((uintptr_t)binding->slot);
    while (atomic_flag_test_and_set(&busy))
        sched_yield();
    if (!binding->is_read_only || mprotect(page, 1, PROT_READ | PROT_WRITE) == 0)
        __atomic_store_n(binding->slot, definition, __ATOMIC_RELEASE);
    if (binding->is_read_only)
        mprotect(page, 1, PROT_READ);
    atomic_flag_clear(&busy);
}

/* The driver's functions may lie in a library that it needs. */
static bool is_drivers(const void *definition, const char *symbol) {
    void *driver = definition ? open_loaded_driver() : NULL;
    const bool is_same = driver && definition == UNHOOKED_DLSYM(driver, symbol);
    if (driver)
        dlclose(driver);
    return is_same;
}

/* A plug-in's own libraries come after the global ones. A driver's references to itself
   must not lead to the hooks, which call it. */
static void restore(const Binding *binding) {
    void *definition = UNHOOKED_DLSYM(RTLD_NEXT, binding->symbol);
    if (!binding->is_own && is_drivers(definition, binding->symbol))
        return;
    void *file = hold_file(binding->file);
    if (*binding->file && !file)
        return;
    if (!definition && file)
        definition = UNHOOKED_DLSYM(file, binding->symbol);
    if (definition ? binding->is_own || !is_drivers(definition, binding->symbol) : binding->is_weak)
        rebind(binding, definition);
    if (file)
        dlclose(file);
}

void restore_bindings(bool with_ordinary_calls) {
    Binding *found = NULL;
    dl_iterate_phdr(collect, (void *)&found);
    while (found) {
        Binding *binding = found;
        found = binding->next;
        if (binding->file && binding->symbol && (with_ordinary_calls || !binding->is_ordinary_call))
            restore(binding);
        free(binding->file);
        free(binding->symbol);
        free(binding);
    }
}
