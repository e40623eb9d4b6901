#include "recorder/sites.h"

#include "recorder/python_line.h"
#include "recorder/record.h"
#include "recorder/stack.h"
#include "recorder/table.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* When the rest are used up, calls are still counted, by function alone. */
enum {
    SITES_WITH_STACKS = MOST_SITES - 512
};

static Table sites;

typedef struct {
    const Stack *stack;
    const char *files[MOST_FRAMES];
    Site *site;
} Search;

static int place_frames(struct dl_phdr_info *file, size_t size, void *data) {
    Search *search = data;
    (void)size;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++) {
        for (unsigned i = 0; part->p_type == PT_LOAD && i < search->stack->depth; i++) {
            const uintptr_t offset = search->stack->returns[i] - 1 - file->dlpi_addr;
            if (offset - part->p_vaddr < part->p_memsz) {
                search->files[i] = file->dlpi_name;
                search->site->frames[i].offset = (uint32_t)offset;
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

uint32_t site_of_caller(const char *symbol, CallClass call_class, Resource resource,
                        bool has_failed) {
    Stack stack;
    Text line = python_line();
    stack.depth = 0;
    if (!line || has_failed)
        walk_stack(&stack, record->is_python && call_class == LAUNCH_CALL && !has_failed);
    const uint64_t plain_key = fold(fold(0, (uintptr_t)symbol), call_class);
    uint64_t key = fold(plain_key, line);
    for (unsigned i = 0; i < stack.depth; i++)
        key = fold(key, stack.returns[i]);
    uint32_t index = find_site(key, NULL);
    if (index != MOST_SITES)
        return index;
    if (__atomic_load_n(&record->site_count, __ATOMIC_RELAXED) >= SITES_WITH_STACKS) {
        record->lost_detail = true;
        key = plain_key;
        stack.depth = line = 0;
    }
    char function[64];
    snprintf(function, sizeof function, "%.*s", (int)strcspn(symbol, "_"), symbol);
    Site fresh = {.function = intern(function),
                  .python_line = line,
                  .call_class = call_class,
                  .resource = resource};
    if (stack.depth > 0)
        describe_frames(&fresh, &stack);
    index = find_site(key, &fresh);
    return index == MOST_SITES ? MOST_SITES - 1 : index;
}
