#include "cli/installation.h"

#include "preload/runtime_name.h"
#include "preload/unimplemented.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

const char *own_file(void) {
    static const char *path;
    if (!path)
        path = realpath("/proc/self/exe", NULL);
    /* A small container may have no /proc. */
    if (!path)
        path = realpath((const char *)getauxval(AT_EXECFN), NULL);
    return path ? path : "";
}

static const char *installed(const char *name) {
    const char *path = format("%s/lib/cudart-lite/%s", folder_of(folder_of(own_file())), name);
    return access(path, R_OK) == 0 ? path : NULL;
}

const char *our_library(int major) {
    return installed(format("%d/libcudart_lite.so", major));
}

const char *our_front(const char *kind) {
    return installed(format("front/cudart-lite-%s.so", kind));
}

static int compare_names(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

List names_we_lack(int major, const List *names) {
    static ElfFile libraries[MAJORS];
    const List *ours = &libraries[major].exports;
    List lacking = {0};
    if (!ours->count && our_library(major) &&
        elf_open(our_library(major), &libraries[major]) == ELF_READ)
        qsort((void *)ours->items, ours->count, sizeof *ours->items, compare_names);
    for (size_t i = 0; i < names->count; i++)
        if (!(ours->count && bsearch((const void *)&names->items[i], (const void *)ours->items,
                                     ours->count, sizeof *ours->items, compare_names)) &&
            !contains(&lacking, names->items[i]))
            append(&lacking, names->items[i]);
    return lacking;
}

List imports_we_lack(int major, const List *imports) {
    List lacking = names_we_lack(major, imports);
    for (size_t i = 0; i < imports->count; i++)
        if (is_unimplemented(imports->items[i]) && !contains(&lacking, imports->items[i]))
            append(&lacking, imports->items[i]);
    return lacking;
}

const char *our_loader(void) {
    ElfFile own;
    return elf_open(own_file(), &own) == ELF_READ ? own.interpreter : NULL;
}
