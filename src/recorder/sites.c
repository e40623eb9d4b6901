#include "recorder/sites.h"

#include "observe/table.h"
#include "recorder/python_line.h"
#include "recorder/record.h"
#include "recorder/stack.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* When the rest are used up, calls are still counted, by function alone. */
enum {
    SITES_WITH_STACKS = MOST_SITES - 1024
};

static Table sites;

typedef struct {
    const Stack *stack;
    const char *files[MOST_FRAMES];
    Site *site;
} Search;

static uint32_t digest_of(const struct dl_phdr_info *file) {
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD && part->p_offset == 0 && part->p_flags & PF_R)
            return (uint32_t)fold_bytes(0, (const void *)(file->dlpi_addr + part->p_vaddr),
                                        DIGESTED_BYTES);
    return 0;
}

static int place_frames(struct dl_phdr_info *file, size_t size, void *data) {
    Search *search = data;
    (void)size;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++) {
        for (unsigned i = 0; part->p_type == PT_LOAD && i < search->stack->depth; i++) {
            const uintptr_t offset = search->stack->returns[i] - 1 - file->dlpi_addr;
            if (offset - part->p_vaddr < part->p_memsz) {
                search->files[i] = file->dlpi_name;
                search->site->frames[i] = (Frame){0, (uint32_t)offset, digest_of(file)};
            }
        }
    }
    return 0;
}

/* The command reads the file later, and from another working folder. */
static Text full_path(const char *name) {
    char path[PATH_MAX];
    return intern(*name == '/' || !realpath(*name ? name : "/proc/self/exe", path) ? name : path);
}

static void describe_frames(Site *site, const Stack *stack) {
    Search search = {.stack = stack, .site = site};
    dl_iterate_phdr(place_frames, &search);
    site->depth = (uint8_t)stack->depth;
    for (unsigned i = 0; i < stack->depth; i++)
        if (search.files[i])
            site->frames[i].file = i > 0 && search.files[i] == search.files[i - 1]
                                       ? site->frames[i - 1].file
                                       : full_path(search.files[i]);
}

/* Adds `fresh` if it is given and the key is new. Returns MOST_SITES for a key that stays unknown.
 */
static uint32_t find_site(uint64_t key, const Site *fresh) {
    lock_record();
    const Entry *known = table_find(&sites, key);
    uint32_t index = known ? (uint32_t)known->value : MOST_SITES;
    if (!known && fresh && record->site_count < MOST_SITES &&
        table_add(&sites, (Entry){.key = key, .value = record->site_count})) {
        record->sites[record->site_count] = *fresh;
        index = record->site_count++;
    }
    unlock_record();
    return index;
}

/* A thread that runs no Python, as those of PyTorch's backward pass, mostly works for the one that
   last called from it. */
static Text borrowed_line(Text own_line) {
    if (own_line && __atomic_load_n(&record->last_python_line, __ATOMIC_RELAXED) != own_line)
        __atomic_store_n(&record->last_python_line, own_line, __ATOMIC_RELAXED);
    return own_line ? 0 : __atomic_load_n(&record->last_python_line, __ATOMIC_RELAXED);
}

__attribute__((cold, noinline)) static uint32_t add_site(uint64_t key, const char *symbol,
                                                         Site *fresh, const Stack *stack) {
    char function[64];
    snprintf(function, sizeof function, "%.*s", (int)strcspn(symbol, "_"), symbol);
    fresh->function = intern(function);
    if (stack->depth > 0)
        describe_frames(fresh, stack);
    const uint32_t index = find_site(key, fresh);
    return index == MOST_SITES ? MOST_SITES - 1 : index;
}

uint32_t site_of_caller(const char *symbol, CallClass call_class, bool wants_frames) {
    Stack stack;
    stack.depth = 0;
    const Text line = record->is_python ? python_line() : 0;
    const Text borrowed = borrowed_line(line);
    /* A borrowed line is rough, but will do for the calls that are many and short. */
    const bool has_place = line || (borrowed && !blocks(call_class) && call_class != POLLING_CALL);
    const uint64_t frames = !has_place || wants_frames ? walk_stack(&stack) : 0;
    const uint64_t plain_key = fold(fold(0, (uintptr_t)symbol), call_class);
    const uint64_t key = fold(fold(plain_key, (uint64_t)borrowed << 32 | line), frames);
    const uint32_t index = find_site(key, NULL);
    if (index != MOST_SITES)
        return index;
    Site fresh = {.call_class = call_class};
    if (__atomic_load_n(&record->site_count, __ATOMIC_RELAXED) >= SITES_WITH_STACKS) {
        record->lost_detail = true;
        stack.depth = 0;
        return add_site(plain_key, symbol, &fresh, &stack);
    }
    fresh.python_line = line ? line : borrowed;
    fresh.line_is_borrowed = borrowed != 0;
    return add_site(key, symbol, &fresh, &stack);
}
